//! The line protocol, spoken with a program that is started again whenever it has failed.

use std::pin::pin;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use connect4_bots_client::wire;
use connect4_bots_common::terminal::printable;
use connect4_protocol::Game;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::answer::Answer;
use super::bank::{Allowance, Bank};
use super::failure::{Cause, Failure};
use super::kaggle::{Outcome, Reply};
use super::process::{Heard, Process};
use super::spec::{Source, Timing};

/// What a shell exits with when it cannot execute a command, or cannot find it.
const CANNOT_RUN: [i32; 2] = [126, 127];
/// For the pipes, and for an engine that stops only when it sees that its time is up.
const MARGIN: Duration = Duration::from_millis(100);
/// A timer that is later than this has not merely waited for a core.
const OVERSLEEP: Duration = Duration::from_millis(250);
const QUOTED_CHARACTERS: usize = 60;

pub(crate) struct Program {
    source: Source,
    timing: Timing,
    running: Option<Running>,
    /// Whether anything has shown that it can be run.
    has_run: bool,
    /// The game in hand, after its last answer.
    reached: Option<Game>,
    bank: Bank,
    /// For an agent that is watched, whether a turn has left anything for the next.
    pub(super) remembers: Option<bool>,
}

struct Running {
    process: Process,
    has_answered: bool,
    /// What it is thinking about.
    question: Option<Question>,
}

#[derive(Clone, Copy)]
struct Question {
    game: Game,
    asked_at: Instant,
    /// How long it may take before its bank pays.
    free: Duration,
}

impl Program {
    pub(super) fn new(source: Source, timing: Timing) -> Self {
        let bank = Bank::new(timing.overage_for(&source));
        let (running, reached, remembers) = (None, None, None);
        Self { source, timing, running, has_run: false, reached, bank, remembers }
    }

    pub(super) fn begin_game(&mut self) {
        self.reached = None;
    }

    pub(super) async fn choose(
        &mut self,
        game: Game,
        allowance: Allowance,
        seed: u64,
    ) -> Result<Answer, Failure> {
        let failure = match self.attempt(game, allowance, seed).await {
            Ok(answer) => return Ok(answer),
            Err(failure) => failure,
        };
        // One that crashes on the empty board too is not troubled by a position: it does not run.
        if failure.cause == Cause::Crash && !self.has_run && !self.source.is_kaggle() {
            let again = self.attempt(Game::begin(game.rules(), 0), allowance, seed).await;
            if let Some(failure) = again.err().filter(|it| it.cause == Cause::Crash) {
                return Err(failure.at_every_start());
            }
            (self.has_run, self.reached) = (true, None);
        }
        Err(failure)
    }

    /// A failure to start shows again at the first move.
    pub(super) fn warm_up(&mut self) {
        let _ = self.start();
    }

    pub(super) async fn dismiss(self) {
        if let Some(running) = self.running {
            running.process.dismiss().await;
        }
    }

    /// A program that fails is ended.
    async fn attempt(
        &mut self,
        game: Game,
        allowance: Allowance,
        seed: u64,
    ) -> Result<Answer, Failure> {
        // An answer names no position, so one that is no longer wanted must never arrive.
        self.running.take_if(|it| it.question.is_some_and(|asked| asked.game != game));
        let mut answer = self.ask(game, allowance, seed).await;
        self.has_run |= answer.is_ok();
        if let Err(failure) = &mut answer
            && let Some(running) = self.running.take()
        {
            failure.output = running.process.last_words().await;
        }
        answer
    }

    fn start(&mut self) -> Result<&mut Running, Failure> {
        if let Some(running) = self.running.take() {
            return Ok(self.running.insert(running));
        }
        let command = self.source.command()?;
        let name = command.get_program().display().to_string();
        let process = Process::spawn(command).map_err(|error| {
            Failure::new(Cause::MachineFault, format!("cannot be run: {name}: {error}"))
        })?;
        Ok(self.running.insert(Running { process, has_answered: false, question: None }))
    }

    async fn ask(
        &mut self,
        game: Game,
        allowance: Allowance,
        seed: u64,
    ) -> Result<Answer, Failure> {
        let question = match self.start()?.question {
            Some(question) => question,
            None => self.put(game, allowance, seed)?,
        };
        let limit = question.free + self.bank.left;
        let line = match self.start()?.hear(question, limit).await {
            Some((Heard::Line(line), _)) if self.source.is_kaggle() => self.read_reply(&line)?,
            Some((Heard::Line(line), spent)) => {
                self.bank.pay(spent, question.free);
                line
            }
            Some((Heard::End(status), _)) => return Err(self.ending(status)),
            None => return Err(self.overrun(limit)),
        };
        let (answer, reached) = Answer::read(&line, game).map_err(|why| illegal(&line, &why))?;
        self.reached = Some(reached);
        let running = self.start()?;
        (running.question, running.has_answered) = (None, true);
        Ok(answer)
    }

    /// A field that does not apply is left out, so an ordinary game has only the first two.
    fn put(&mut self, game: Game, allowance: Allowance, seed: u64) -> Result<Question, Failure> {
        let since = self.reached.and_then(|it| game.as_str().strip_prefix(it.as_str()));
        let is_same_game = since.is_some_and(|since| since.len() == 1);
        if matches!(&self.source, Source::Kaggle(agent) if agent.needs_new_process.load(Relaxed)) {
            self.running.take_if(|it| it.has_answered && !is_same_game);
        }
        let running = self.start()?;
        let has_answered = running.has_answered;
        if has_answered && let Some(line) = running.process.unread_line() {
            return Err(illegal(&line, "after it had answered. Print all else to standard error"));
        }
        let goes_on = has_answered && is_same_game;
        if !goes_on {
            self.bank.refill();
        }

        let mut line = format!(r#"{{"moves": "{game}", "time_ms": {}"#, allowance.time.as_millis());
        let mut add = |name: &str, value| line += &format!(r#", "{name}": {value}"#);
        if let Some(overage) = self.bank.shown(allowance) {
            add("overage_ms", json!(overage.as_millis()));
        }
        if let Some(rules) = wire::rules(game.rules()) {
            add("rules", json!(rules));
        }
        if game.is_swapped() {
            add("swapped", json!(true));
        }
        if self.source.is_kaggle() {
            add("seed", json!(seed));
            add("is_new_game", json!(!goes_on));
            add("is_watched", json!(self.remembers.is_some()));
        }

        // An agent's own time is judged by its reply, so this only has to end one that hangs.
        let is_ready = has_answered && !self.source.is_kaggle();
        let start_time = if is_ready { Duration::ZERO } else { self.timing.start_time };
        let free = self.timing.move_time + MARGIN + start_time;
        let running = self.start()?;
        running.process.say(line + "}\n");
        Ok(*running.question.insert(Question { game, asked_at: Instant::now(), free }))
    }

    /// Gives an agent's answer as a command would print it.
    fn read_reply(&mut self, line: &str) -> Result<String, Failure> {
        let reply: Reply =
            serde_json::from_str(line).map_err(|_| illegal(line, "to the adapter's own pipe"))?;
        let (spent, limit) = (Duration::from_micros(reply.spent_us), self.timing.move_time);
        let left = self.bank.left;
        if !self.bank.pay(spent, limit) {
            let detail = format!(
                "took {:.2} s, and had {limit:?} and {:.2} s of --overage.",
                spent.as_secs_f64(),
                left.as_secs_f64()
            );
            return Err(Failure::new(Cause::Overrun, detail));
        }
        self.remembers = self.remembers.map(|so_far| so_far || reply.remembers);
        if let Source::Kaggle(agent) = &self.source {
            agent.needs_new_process.fetch_or(reply.needs_new_process, Relaxed);
        }
        match reply.outcome {
            Outcome::Answer(answer) => Ok(answer),
            Outcome::Refusal(why) => Err(Failure::new(Cause::Illegal, printable(&why))),
        }
    }

    fn ending(&self, status: Option<ExitStatus>) -> Failure {
        let code = status.and_then(|status| status.code());
        if !self.has_run && code.is_some_and(|code| CANNOT_RUN.contains(&code)) {
            let detail = match self.source {
                Source::Kaggle(_) => "cannot be loaded.",
                Source::Shell(_) => {
                    "cannot be run. An engine is a level (random, easy, medium, hard or perfect), \
                     kaggle:FILE.py, or a command such as \"python3 engine.py\"."
                }
            };
            return Failure::new(Cause::Unrunnable, detail.into());
        }
        let detail = match status {
            Some(status) if status.success() && !self.source.is_kaggle() => {
                "ended without an answer. An engine must keep reading lines until there are no more."
                    .into()
            }
            Some(status) => format!("crashed ({status})."),
            None => "closed its standard output.".into(),
        };
        Failure::new(Cause::Crash, detail)
    }

    fn overrun(&self, limit: Duration) -> Failure {
        let has_answered = self.running.as_ref().is_some_and(|it| it.has_answered);
        let hint = match has_answered || self.source.is_kaggle() {
            true => "",
            false => {
                " It must end each answer with a newline and flush it. If it is slow to start, raise --start-time."
            }
        };
        let limit = Duration::from_millis(limit.as_millis() as u64);
        Failure::new(Cause::Overrun, format!("gave no answer in {limit:?}.{hint}"))
    }
}

impl Running {
    /// With how long it took, or `None` once `limit` has passed.
    async fn hear(&mut self, mut question: Question, limit: Duration) -> Option<(Heard, Duration)> {
        let mut hearing = pin!(self.process.hear());
        loop {
            let deadline = question.asked_at + limit;
            let began = Instant::now();
            let look_at = deadline.min(began + OVERSLEEP);
            let heard = timeout_at(look_at, &mut hearing).await.ok();
            // This tool was stopped, as by Ctrl-Z, and may have held the question or answer up.
            let was_stopped = look_at.max(began).elapsed() > OVERSLEEP;
            if was_stopped {
                question.asked_at += began.elapsed();
                self.question = Some(question);
            }
            if heard.is_some() || (look_at == deadline && !was_stopped) {
                return heard.map(|heard| (heard, question.asked_at.elapsed()));
            }
        }
    }
}

fn illegal(line: &str, why: &str) -> Failure {
    let quoted: String = line.chars().take(QUOTED_CHARACTERS).collect();
    Failure::new(Cause::Illegal, format!("printed {quoted:?} {why}."))
}
