//! The two players of a room. Each step waits until both have its state, so neither may skip one.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::request::{Chat, Frame};
use connect4_protocol::{ChatText, Seat, ServerMessage, State};

use crate::chat::ChatCheck;
use crate::link::{Arrival, Link};
use crate::replica::{NAMES, Replica};
use crate::seating::{Seated, Seating};
use crate::shared::Shared;
use crate::socket::REPEAT_ID;
use crate::witness::{Terms, Witness};

pub(crate) struct Pair {
    pub(crate) terms: Arc<Terms>,
    /// The room as of the last step sent.
    pub(crate) replica: Replica,
    /// The last state that either player has had.
    pub(crate) latest: State,
    pub(crate) shared: Arc<Shared>,
    players: [Player; 2],
    chat: ChatCheck,
    /// The last command and its sender, until either player has seen its effect.
    unconfirmed: Option<(usize, Frame)>,
    /// Whether that command may have gone down with a socket.
    must_repeat: bool,
    /// Whether a socket has been replaced since both players last had everything.
    is_recovering: bool,
}

struct Player {
    link: Link,
    witness: Witness,
    /// When the last new step arrived.
    arrival: Instant,
}

impl Pair {
    /// `replica` still waits for its second player.
    pub(crate) fn new(
        shared: Arc<Shared>,
        Seating { mut people, clock }: Seating,
        mut replica: Replica,
    ) -> Result<Self, Fault> {
        people.iter_mut().try_for_each(|person| person.link.keep_seat())?;
        let states = people.each_ref().map(|person| person.state.clone());
        let names = people.each_ref().map(|person| person.name.clone());
        let terms = Arc::new(Terms::new(&shared.run, states[0].room, names, clock));
        let players = people.map(|Seated { link, .. }| Player {
            link,
            witness: Witness::new(terms.clone(), replica.clone()),
            arrival: Instant::now(),
        });
        replica.advance();
        let mut pair = Self {
            terms,
            replica,
            latest: states[0].clone(),
            shared,
            players,
            chat: ChatCheck::default(),
            unconfirmed: None,
            must_repeat: false,
            is_recovering: false,
        };
        for (person, state) in states.into_iter().enumerate() {
            pair.check(person, state, false)?;
        }
        Ok(pair)
    }

    /// Sends the message for the replica's last step. Gives the time at which the opponent had it.
    pub(crate) async fn send(&mut self, sender: usize, frame: Frame) -> Result<Instant, Fault> {
        if let Some(clocks) = &self.terms.clocks {
            let now = Instant::now();
            clocks.note_step(now, now - self.players[sender].arrival);
        }
        self.command(sender, frame).await?;
        Ok(self.players[1 - sender].arrival)
    }

    /// Says a line, and waits until both players have it.
    pub(crate) async fn say(&mut self, speaker: usize, words: &str) -> Result<(), Fault> {
        self.settle().await?;
        let (number, text) = self.chat.next_line(self.replica.seat(speaker), words);
        let Ok(text) = ChatText::new(text) else { return Ok(()) };
        self.command(speaker, Chat { text, line_id: Some(number) }.into()).await
    }

    /// Cuts one player's connection, and takes the seat again once `away` has passed.
    pub(crate) async fn drop_link(&mut self, person: usize, away: Duration) -> Result<(), Fault> {
        self.players[person].link.hang_up();
        self.pause_until(Instant::now() + away).await?;
        let dialled = Instant::now();
        self.players[person].link.redial();
        self.read_until(|pair| pair.players[person].link.is_open()).await?;
        self.shared.tally.lock().resumes.record(dialled.elapsed());
        self.settle().await
    }

    /// Waits until `due` or the end of the run.
    pub(crate) async fn pause_until(&mut self, due: Instant) -> Result<(), Fault> {
        let shared = self.shared.clone();
        self.during(shared.alarms.until(due)).await
    }

    /// Awaits `future` while checking whatever arrives, and answering pings.
    pub(crate) async fn during<T>(&mut self, future: impl Future<Output = T>) -> Result<T, Fault> {
        let mut future = pin!(future);
        poll_fn(|cx| {
            self.read(cx)?;
            future.as_mut().poll(cx).map(Ok)
        })
        .await
    }

    /// Waits until both players are connected, and have the last step and the last line.
    pub(crate) async fn settle(&mut self) -> Result<(), Fault> {
        let shared = self.shared.clone();
        let settled = self.read_until(|pair| (0..2).all(|person| pair.has_all(person)));
        shared.in_time(Duration::ZERO, settled).await.map_err(|limit| self.overdue(limit))??;
        self.is_recovering = false;
        Ok(())
    }

    /// Takes the links out of a room that has ended, for the people's next game.
    pub(crate) fn disband(&mut self) -> [Seated; 2] {
        [0, 1].map(|person| {
            let player = self.latest.players[self.replica.seat(person).index()].as_ref();
            let name = player.map(|player| player.name.clone()).unwrap_or_default();
            Seated { link: self.players[person].link.take(), name, state: self.latest.clone() }
        })
    }

    /// The numbers in their event of those in seat 1 and seat 2.
    pub(crate) fn entrants(&self) -> [u32; 2] {
        Seat::BOTH.map(|seat| self.players[self.replica.person(seat)].link.entrant().unwrap_or(0))
    }

    /// Whether a fault now would be owed to a socket that was lost.
    pub(crate) fn is_recovering(&self) -> bool {
        self.is_recovering || !self.is_connected()
    }

    async fn command(&mut self, sender: usize, mut frame: Frame) -> Result<(), Fault> {
        frame.in_room = self.latest.event.and(Some(self.terms.room));
        self.unconfirmed = self.shared.options.resume.then(|| (sender, frame.clone()));
        self.players[sender].link.send(frame);
        self.settle().await
    }

    async fn read_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), Fault> {
        poll_fn(|cx| {
            self.read(cx)?;
            if is_done(self) { Poll::Ready(Ok(())) } else { Poll::Pending }
        })
        .await
    }

    fn is_connected(&self) -> bool {
        self.players.iter().all(|player| player.link.is_open())
    }

    fn has_all(&self, person: usize) -> bool {
        let Player { link, witness, .. } = &self.players[person];
        link.is_open() && witness.seen.step == self.replica.step && !self.chat.awaits[person]
    }

    /// In an event, what follows a result belongs to the person's next game.
    fn has_moved_on(&self, person: usize) -> bool {
        self.latest.event.is_some() && self.players[person].witness.seen.is_over()
    }

    fn overdue(&self, limit: Duration) -> Fault {
        let person = usize::from(self.has_all(0));
        let (name, Replica { step, number, game, .. }) = (NAMES[person], &self.replica);
        if self.players[person].witness.seen.step == *step && self.chat.awaits[person] {
            let what = format!("{name} did not get \"{}\" within {limit:?}", self.chat.last_line);
            return Fault::new(Cause::LostChat, what);
        }
        let what = format!("{name} did not get \"{game}\" of game {number} within {limit:?}");
        Fault::new(Cause::LostState, what)
    }

    fn read(&mut self, cx: &mut Context<'_>) -> Result<(), Fault> {
        // The side to move is the one whose arrival is timed, so it is read first.
        let first = self.replica.person(self.replica.game.board().turn());
        for person in [first, 1 - first] {
            while !self.has_moved_on(person)
                && let Poll::Ready(arrival) = self.players[person].link.poll(cx)
            {
                self.receive(person, arrival?)?;
            }
        }
        // Both must be back first. Otherwise the repeat could hide that the server has lost a move
        // which the other player had seen.
        if self.must_repeat && self.is_connected() {
            self.must_repeat = false;
            if let Some((sender, frame)) = self.unconfirmed.clone() {
                self.players[sender].link.send(Frame { id: Some(REPEAT_ID.into()), ..frame });
                self.shared.tally.lock().outages.repeated += 1;
                cx.waker().wake_by_ref();
            }
        }
        Ok(())
    }

    fn receive(&mut self, person: usize, arrival: Arrival) -> Result<(), Fault> {
        let Arrival { message, is_return } = arrival;
        if is_return {
            (self.must_repeat, self.is_recovering) = (true, true);
            self.chat.expect_log(person);
            if let (Some(clocks), true) = (&self.terms.clocks, self.shared.options.resume) {
                clocks.excuse();
            }
        }
        let is_news = match message {
            ServerMessage::State(state) => self.check(person, state, is_return)?,
            ServerMessage::Chat(line) => self.chat.hear(person, &line)?,
            ServerMessage::ChatLog(log) => self.chat.read_log(person, &log)?,
            ServerMessage::Left => return Err(Fault::data_loss("it has been closed")),
            _ => false,
        };
        if is_news {
            self.unconfirmed = None;
        }
        Ok(())
    }

    /// Says whether the state is the first to bring this player the last step.
    fn check(&mut self, person: usize, state: State, is_return: bool) -> Result<bool, Fault> {
        let (Player { link, witness, arrival }, sent) =
            (&mut self.players[person], self.replica.step);
        let was_behind = witness.seen.step < sent;
        if was_behind {
            *arrival = Instant::now();
        }
        witness.check(&state, sent, is_return)?;
        self.replica.learn(&state).map_err(|what| Fault::new(Cause::WrongState, what))?;
        if link.joined().and_then(|it| it.seat) != Some(witness.seen.seat(person)) {
            let (name, game) = (NAMES[person], state.game);
            let what = format!("`joined` did not give {name} its seat in game {game}");
            return Err(Fault::new(Cause::WrongState, what));
        }
        if witness.seen.step == sent {
            self.latest = state;
        }
        Ok(was_behind && witness.seen.step == sent)
    }
}
