//! The line protocol, spoken with a program that is started again whenever it has failed.

use std::process::ExitStatus;
use std::time::Duration;

use connect4_bots_client::wire;
use connect4_protocol::Game;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::process::{Heard, Process};
use super::spec::Source;
use super::{Answer, Failure, Lapse, Timing};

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
    has_ever_answered: bool,
}

struct Running {
    process: Process,
    /// The position that it is thinking about, when it was asked, and how long it may take.
    question: Option<(Game, Instant, Duration)>,
    /// The position after its last answer.
    reached: Option<Game>,
}

impl Program {
    pub(super) fn new(source: Source, timing: Timing) -> Self {
        Self { source, timing, running: None, has_ever_answered: false }
    }

    pub(super) async fn choose(
        &mut self,
        game: Game,
        time: Duration,
        seed: u64,
    ) -> Result<Answer, Failure> {
        // An answer names no position, so one that is no longer wanted must never arrive.
        self.running.take_if(|it| it.question.is_some_and(|(asked, ..)| asked != game));
        let mut answer = self.ask(game, time, seed).await;
        self.has_ever_answered |= answer.is_ok();
        if let Err(failure) = &mut answer
            && let Some(running) = self.running.take()
        {
            failure.output = running.process.last_words().await;
        }
        answer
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

    fn start(&mut self) -> Result<&mut Running, Failure> {
        if let Some(running) = self.running.take() {
            return Ok(self.running.insert(running));
        }
        let command = self.source.command();
        let name = command.get_program().display().to_string();
        let process = Process::spawn(command).map_err(|error| {
            let lapse = if self.has_ever_answered { Lapse::Crash } else { Lapse::Unrunnable };
            Failure::new(lapse, format!("cannot be run: {name}: {error}"))
        })?;
        Ok(self.running.insert(Running { process, question: None, reached: None }))
    }

    async fn ask(&mut self, game: Game, time: Duration, seed: u64) -> Result<Answer, Failure> {
        let timing = self.timing;
        let agent_seed = matches!(self.source, Source::Kaggle(_)).then_some(seed);
        let running = self.start()?;
        let (_, mut asked_at, limit) = match running.question {
            Some(question) => question,
            None => running.put(game, time, timing, agent_seed)?,
        };
        let line = loop {
            match timeout_at(asked_at + limit, running.process.hear()).await {
                Ok(Heard::Line(line)) => break line,
                Ok(Heard::End(status)) => return Err(self.ending(status)),
                // This tool was stopped, as by Ctrl-Z, and may have held the question or answer up.
                Err(_) if asked_at.elapsed() > limit + OVERSLEEP => {
                    asked_at = Instant::now();
                    running.question = Some((game, asked_at, limit));
                }
                Err(_) => return Err(overrun(limit, running.reached.is_none())),
            }
        };
        let (answer, reached) = Answer::read(&line, game).map_err(|why| illegal(&line, &why))?;
        (running.question, running.reached) = (None, Some(reached));
        Ok(answer)
    }

    fn ending(&self, status: Option<ExitStatus>) -> Failure {
        let code = status.and_then(|status| status.code());
        if !self.has_ever_answered && code.is_some_and(|code| CANNOT_RUN.contains(&code)) {
            let detail = match self.source {
                Source::Kaggle(_) => "cannot be loaded.",
                Source::Shell(_) => {
                    "cannot be run. An engine is a level (random, easy, medium, hard or perfect), \
                     kaggle:FILE.py, or a command such as \"python3 engine.py\"."
                }
            };
            return Failure::new(Lapse::Unrunnable, detail.into());
        }
        let detail = match status {
            Some(status) if status.success() => {
                "ended without an answer. An engine must keep reading lines until there are no more."
                    .into()
            }
            Some(status) => format!("crashed ({status})."),
            None => "closed its standard output.".into(),
        };
        Failure::new(Lapse::Crash, detail)
    }
}

impl Running {
    /// Only a Kaggle agent has a seed, and only it is loaded again for each game.
    fn put(
        &mut self,
        game: Game,
        time: Duration,
        timing: Timing,
        agent_seed: Option<u64>,
    ) -> Result<(Game, Instant, Duration), Failure> {
        if self.reached.is_some()
            && let Some(line) = self.process.unread_line()
        {
            return Err(illegal(&line, "after it had answered. Print all else to standard error"));
        }
        let goes_on = |reached: Game| {
            let earlier = game.as_str().strip_prefix(reached.as_str());
            earlier.is_some_and(|since| since.len() == 1)
        };
        let is_ready = self.reached.is_some_and(|reached| agent_seed.is_none() || goes_on(reached));
        let start_time = if is_ready { Duration::ZERO } else { timing.start_time };
        let limit = timing.move_time + MARGIN + start_time;
        self.process.say(question(&game, time, agent_seed));
        Ok(*self.question.insert((game, Instant::now(), limit)))
    }
}

/// A field that does not apply is left out, so an ordinary game has only the first two.
fn question(game: &Game, time: Duration, agent_seed: Option<u64>) -> String {
    let mut line = format!(r#"{{"moves": "{game}", "time_ms": {}"#, time.as_millis());
    line.extend(wire::rules(game.rules()).map(|rules| format!(r#", "rules": {}"#, json!(rules))));
    line.extend(game.is_swapped().then_some(r#", "swapped": true"#));
    line.extend(agent_seed.map(|seed| format!(r#", "seed": {seed}"#)));
    line + "}\n"
}

fn illegal(line: &str, why: &str) -> Failure {
    let quoted: String = line.chars().take(QUOTED_CHARACTERS).collect();
    Failure::new(Lapse::Illegal, format!("printed {quoted:?} {why}."))
}

fn overrun(limit: Duration, is_first_answer: bool) -> Failure {
    let hint = match is_first_answer {
        true => {
            " It must end each answer with a newline and flush it. If it is slow to start, raise --start-time."
        }
        false => "",
    };
    Failure::new(Lapse::Overrun, format!("gave no answer in {limit:?}.{hint}"))
}
