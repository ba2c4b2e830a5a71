//! An event on a bench, the steps that can befall it, and what must hold after any of them.

use std::collections::HashSet;
use std::time::Duration;

use connect4_protocol::event::{EventGame, EventName, EventView, Row, Waiting};
use connect4_protocol::{Name, Reason, RoomCode, Seat, TimeControl, Token};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::domain::event::{
    Applicant, Crowd, Entrant, Event, Head, Pairing, Refusal, Rows, System, Terms, Verdict, swiss,
};
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;

pub(super) const REST_S: u64 = 2;

/// An event, and a copy that only ever sees its stored records, as another node would.
pub(super) struct Bench {
    pub(super) event: Event,
    copy: Event,
    pub(super) crowd: Crowd,
    pub(super) now: ServiceTime,
    codes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    FirstWins,
    SecondWins,
    Tie,
    FirstNeverMoves,
    RoomIsClosed,
    FirstResignsAtOnce,
    SecondNeverMoves,
}

pub(super) const PLAYED: [End; 3] = [End::FirstWins, End::SecondWins, End::Tie];

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Enter,
    Pause(usize, bool),
    Connect(usize, bool),
    Remove(usize),
    Withdraw(usize),
    /// Sets the points of the game that is so many from the last.
    Correct(usize, [u8; 2]),
    /// Ends one of the games in play.
    Finish(usize, End),
    FinishAll(u64),
    Wait(u64),
}

pub(super) fn seeded(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(18), None);
    ProptestConfig { cases, rng_seed, failure_persistence, ..ProptestConfig::default() }
}

/// Each list of steps comes between two rounds of the runner.
pub(super) fn steps() -> impl Strategy<Value = Vec<Vec<Step>>> {
    let (who, unplayed) = (|| 0..40_usize, &[End::FirstNeverMoves, End::RoomIsClosed]);
    let step = prop_oneof![
        3 => Just(Step::Enter),
        4 => (who(), prop::bool::weighted(0.25)).prop_map(|(who, it)| Step::Pause(who, it)),
        4 => (who(), prop::bool::weighted(0.75)).prop_map(|(who, it)| Step::Connect(who, it)),
        1 => who().prop_map(Step::Remove),
        1 => who().prop_map(Step::Withdraw),
        4 => (0..12_usize, [0..3_u8, 0..3_u8]).prop_map(|(which, it)| Step::Correct(which, it)),
        24 => (0..20_usize, prop::sample::select(&PLAYED)).prop_map(|(which, it)| Step::Finish(which, it)),
        4 => (0..20_usize, prop::sample::select(unplayed)).prop_map(|(which, it)| Step::Finish(which, it)),
        6 => any::<u64>().prop_map(Step::FinishAll),
        14 => (1..5_u64).prop_map(Step::Wait),
    ];
    prop::collection::vec(prop::collection::vec(step, 0..5), 0..60)
}

pub(super) fn applicant(number: usize) -> Applicant {
    let token = TokenHash::of(&Token::new(number.to_string()));
    Applicant { token, is_returning: false, player: None, is_bot: false }
}

pub(super) fn head(system: System) -> Head {
    let terms = Terms {
        system,
        clock: TimeControl::new(60, 3).unwrap(),
        rest_s: REST_S as u32,
        has_chat: false,
        generates_names: false,
        rules: Default::default(),
        is_rated: false,
        starts_at: None,
    };
    Head::new(EventName::new("Cup").unwrap(), applicant(usize::MAX).token, terms)
}

impl End {
    fn verdict(self) -> Option<Verdict> {
        let (moves, winner, reason) = match self {
            Self::FirstWins => ("4455667", Some(Seat::One), Reason::Four),
            Self::SecondWins => ("44", Some(Seat::Two), Reason::Time),
            Self::Tie => ("271156452347345622674663154275323536411177", None, Reason::Full),
            Self::FirstNeverMoves => ("", Some(Seat::Two), Reason::Abandoned),
            Self::FirstResignsAtOnce => ("", Some(Seat::Two), Reason::Resign),
            Self::SecondNeverMoves => ("4", Some(Seat::One), Reason::Abandoned),
            Self::RoomIsClosed => return None,
        };
        Some(Verdict::new(&moves.parse().unwrap(), winner, reason))
    }
}

impl Bench {
    pub(super) fn new(system: System, entrants: usize) -> Self {
        Self::with(head(system), entrants)
    }

    pub(super) fn with(head: Head, entrants: usize) -> Self {
        let (event, crowd, now) = (Event::new(head), Crowd::default(), ServiceTime::default());
        let mut bench = Self { copy: event.clone(), event, crowd, now, codes: 0 };
        (0..entrants).for_each(|_| _ = bench.enter("Ann").unwrap());
        bench
    }

    pub(super) fn started(system: System, entrants: usize) -> Self {
        let mut bench = Self::new(system, entrants);
        bench.start().unwrap();
        bench.advance();
        bench
    }

    pub(super) fn start(&mut self) -> Result<(), Refusal> {
        self.event.start((self.now, Timestamp::UNIX_EPOCH), &[])
    }

    pub(super) fn enter(&mut self, name: &str) -> Result<usize, Refusal> {
        self.enter_as(&applicant(self.event.entrants.len()), name)
    }

    pub(super) fn enter_as(&mut self, who: &Applicant, name: &str) -> Result<usize, Refusal> {
        let (index, _) = self.event.enter(who, (&Name::new(name).unwrap(), None), 40, self.now)?;
        self.crowd.add(index, true);
        Ok(index)
    }

    /// Does what is due, short of a new round of a Swiss, for which it gives the field.
    pub(super) fn advance_to_a_draw(&mut self) -> Option<Vec<swiss::Player>> {
        let mut codes = self.new_codes();
        self.event.advance(self.now, &self.crowd, Some(&mut codes))
    }

    fn new_codes(&mut self) -> impl Iterator<Item = RoomCode> + use<> {
        self.codes += 1000;
        (self.codes..).map(RoomCode::from_random)
    }

    /// Pairs, and stores all that has changed. Gives the new pairs.
    pub(super) fn advance(&mut self) -> Vec<[usize; 2]> {
        let (before, mut codes) = (self.event.pairings.len(), self.new_codes());
        if let Some(field) = self.advance_to_a_draw() {
            self.event.begin_swiss_round(swiss::pair(&field), self.now, &mut codes);
        }
        let mut undone = self.event.clone();
        undone.undo_changes();
        assert_eq!(undone, self.copy, "a draft that is taken back leaves nothing");
        if let Some(Rows { head, mut entrants, mut pairings }) = self.event.changes() {
            entrants.iter_mut().for_each(|(_, it)| *it = Entrant::decode(&it.encode()).unwrap());
            pairings.iter_mut().for_each(|(_, it)| *it = Pairing::decode(&it.encode()).unwrap());
            let head = Head::decode(&head.encode()).unwrap();
            self.copy.adopt(Rows { head, entrants, pairings }).unwrap();
        }
        self.event.keep_changes();
        assert_eq!(self.copy, self.event, "the stored rows are the whole event");
        let mut playing = HashSet::new();
        let mut seated = self.event.open_pairings().flat_map(|(_, it)| it.entrants);
        assert!(seated.all(|entrant| playing.insert(entrant)), "nobody is in two games");
        (before..self.event.pairings.len()).map(|it| self.event.pairings[it].entrants).collect()
    }

    pub(super) fn wait(&mut self, seconds: u64) -> Vec<[usize; 2]> {
        self.take(Step::Wait(seconds));
        self.advance()
    }

    pub(super) fn settle(&mut self, index: usize, end: End) {
        self.event.settle(index, end.verdict(), (self.now, &self.crowd));
    }

    pub(super) fn finish_all(&mut self, end: End) {
        self.finish_each(|_| end);
    }

    pub(super) fn finish_each(&mut self, mut end: impl FnMut([usize; 2]) -> End) {
        for index in self.event.open.clone() {
            self.settle(index, end(self.event.pairings[index].entrants));
        }
    }

    /// Plays until the event is over.
    pub(super) fn play_out(&mut self, mut end: impl FnMut([usize; 2]) -> End) {
        for _ in 0..100 {
            if self.event.head.phase == super::Phase::Over {
                return;
            }
            self.finish_each(&mut end);
            self.wait(REST_S);
        }
        panic!("the event does not end");
    }

    pub(super) fn correct(&mut self, index: usize, points: [u8; 2]) -> Result<bool, Refusal> {
        self.event.correct(self.event.pairings[index].room, points)
    }

    pub(super) fn take(&mut self, step: Step) {
        let count = self.event.entrants.len();
        match step {
            Step::Enter => _ = self.enter("Late"),
            Step::Pause(who, is_paused) => _ = self.event.pause(who % count, is_paused, self.now),
            Step::Connect(who, true) => self.crowd.add(who % count, true),
            Step::Connect(who, false) => {
                self.crowd.0[who % count / 4] &= !(3 << (who % count % 4 * 2))
            }
            Step::Remove(who) => assert!(self.event.remove(who % count)),
            Step::Withdraw(who) => assert!(self.event.withdraw(who % count)),
            Step::Correct(which, points) => {
                if let Some(index) = self.event.pairings.len().checked_sub(which + 1) {
                    let _ = self.correct(index, points);
                }
            }
            Step::Finish(which, end) => {
                if let Some(&index) = self.event.open.iter().cycle().nth(which) {
                    self.settle(index, end);
                    // A result that comes twice counts once.
                    self.settle(index, if end == End::Tie { End::FirstWins } else { End::Tie });
                    assert_eq!(self.event.pairings[index].verdict(), end.verdict().as_ref());
                }
            }
            Step::FinishAll(seed) => {
                let mut rng = fastrand::Rng::with_seed(seed);
                self.finish_each(|_| PLAYED[rng.usize(..3)]);
            }
            Step::Wait(seconds) => self.now = self.now + Duration::from_secs(seconds),
        }
    }

    pub(super) fn pairings(&self) -> Vec<Pairing> {
        (0..self.event.pairings.len()).map(|index| self.event.pairings[index].clone()).collect()
    }

    pub(super) fn games(&self) -> Vec<EventGame> {
        let games = self.event.games();
        (0..games.pairings.len()).map(|index| games.view(index, None)).collect()
    }

    pub(super) fn view(&self) -> EventView {
        let (standings, now) =
            (self.event.standings(&self.crowd), (self.now, Timestamp::UNIX_EPOCH));
        let view = self.event.view(RoomCode::from_random(0), &standings, now);
        EventView { standings, ..view }
    }

    /// One thing from each row, by rank.
    pub(super) fn column<T>(&self, of: impl Fn(Row) -> T) -> Vec<T> {
        self.view().standings.into_iter().map(of).collect()
    }

    pub(super) fn waits(&self) -> Vec<Option<Waiting>> {
        let times = (self.now, self.event.next_round_at());
        (0..self.event.entrants.len()).map(|who| self.event.waiting(who, times)).collect()
    }

    /// Adds the games up afresh, from what a client is shown of them.
    pub(super) fn assert_standings_follow_from_the_games(&self) {
        let games = self.games();
        let scored = |who: u32| {
            games.iter().filter(|game| !game.annulled).filter_map(move |game| {
                let seat = game.entrants.iter().position(|&it| it == who)?;
                let result = game.result.as_ref()?;
                let points = match (game.points, result.winner) {
                    (Some(points), _) => points[seat],
                    (None, Some(winner)) => 2 * u32::from(winner.index() == seat),
                    (None, None) => (result.reason == Reason::Full).then_some(1)?,
                };
                Some((points, game.entrants[1 - seat]))
            })
        };
        let for_a_bye =
            |who: u32| self.event.entrants[who as usize - 1].career.bye.map_or(0, |_| 4);
        let total = |who| scored(who).map(|(points, _)| points).sum::<u32>() + for_a_bye(who);
        let rows = self.view().standings;
        assert_eq!(rows.len(), self.event.remaining().count());
        assert!(rows.is_sorted_by_key(|row| (row.rank, row.entrant)));
        for row in &rows {
            let count = |wanted| scored(row.entrant).filter(|it| it.0 == wanted).count() as u32;
            let tie_break =
                scored(row.entrant).map(|(got, from)| u64::from(got * total(from))).sum();
            assert_eq!((row.points, row.sonneborn_berger), (total(row.entrant), tie_break));
            assert_eq!([row.won, row.tied, row.lost], [count(2), count(1), count(0)]);
            let merit = |it: &Row| (!it.unplayed, it.points, it.sonneborn_berger);
            let better = rows.iter().filter(|it| merit(it) > merit(row)).count();
            assert!(
                row.rank as usize == better + 1 || self.event.head.terms.system == System::Knockout
            );
        }
    }

    /// The most games running that anyone has had in one seat.
    pub(super) fn longest_run_of_one_seat(&self) -> usize {
        let longest = |who: usize| {
            let seats = Vec::from_iter(self.event.pairings_of(who).map(|it| it.entrants[0] == who));
            seats.chunk_by(PartialEq::eq).map(<[_]>::len).max()
        };
        (0..self.event.entrants.len()).filter_map(longest).max().unwrap_or(0)
    }
}

/// Whoever entered first wins.
pub(super) fn earlier_wins([first, second]: [usize; 2]) -> End {
    if first < second { End::FirstWins } else { End::SecondWins }
}
