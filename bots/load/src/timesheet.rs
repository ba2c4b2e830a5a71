//! Checks a room's clocks against the times at which the tool itself sent each step.

use std::collections::BTreeMap;
use std::mem;
use std::time::{Duration, Instant};

use connect4_protocol::{Reason, Seat, State, TimeControl};
use parking_lot::Mutex;

/// A spectator who is further behind than this has only the clocks' upper bounds checked.
const STEPS_KEPT: usize = 128;
/// The first step that is sent: the two before it are the players' entries.
const FIRST_STEP: u64 = 2;
/// How far the nodes of a busy cluster may disagree about the time.
const SKEW_MS: u64 = 1000;
/// A stored clock is rounded.
const ROUNDING_MS: u64 = 1;
/// An outage that the tool never notices can excuse a turn, but not this many in a row.
const MOST_UNCHARGED_TURNS: u8 = 3;

pub(crate) struct Timesheet {
    pub(crate) control: TimeControl,
    /// How much of a turn the server may put down to lag.
    allowance_ms: u64,
    book: Mutex<Book>,
}

#[derive(Default)]
struct Book {
    steps: BTreeMap<u64, Step>,
    charges: Charges,
    /// By seat, whether a turn that was too long to be put down to lag has been charged.
    has_paid: [bool; 2],
}

/// How many turns in a row have been charged too little.
#[derive(Default)]
struct Charges {
    uncharged_turns: u8,
    uncharged_turns_by_seat: [u8; 2],
    /// What the last turn was charged beyond its thinking time, up to the skew.
    surplus_ms: u64,
}

#[derive(Clone, Copy)]
struct Step {
    sent: Instant,
    /// How long the sender had had the step before.
    thought_ms: u64,
    /// By seat, the time in hand after the step, once any socket has seen it.
    banked: Option<[u64; 2]>,
    /// Whether a state of this step has been `paused`.
    was_paused: bool,
}

impl Timesheet {
    pub(crate) fn new(control: TimeControl, max_lag: Duration) -> Self {
        Self { control, allowance_ms: millis(max_lag) + 100, book: Mutex::default() }
    }

    /// To be called before each step is sent.
    pub(crate) fn note_step(&self, sent: Instant, thought: Duration) {
        let steps = &mut self.book.lock().steps;
        let number = steps.last_key_value().map_or(FIRST_STEP, |(last, _)| last + 1);
        let step = Step { sent, thought_ms: millis(thought), banked: None, was_paused: false };
        steps.insert(number, step);
        if steps.len() > STEPS_KEPT {
            steps.pop_first();
        }
    }

    /// The service has had an outage, for which it charges nobody.
    pub(crate) fn excuse(&self) {
        self.book.lock().charges = Charges::default();
    }

    /// The thinking time of a turn that must be charged for.
    pub(crate) fn telling_turn(&self) -> Duration {
        Duration::from_millis(self.allowance_ms + 50)
    }

    pub(crate) fn has_charged_both(&self) -> bool {
        self.book.lock().has_paid == [true; 2]
    }

    /// `state` is the room after `step`, and has been found right in all else.
    pub(crate) fn check(&self, state: &State, step: u64, now: Instant) -> Result<(), String> {
        let Some(clock) = state.clock else { return Ok(()) };
        let (shown, ply) = (clock.remaining_ms, (state.moves.ply() - state.moves.opening()) as u64);
        let full = u64::from(self.control.initial_s()) * 1000;
        if ply < 2 {
            return Seat::BOTH.into_iter().try_for_each(|seat| within(shown, seat, full, full));
        }
        let mut book = self.book.lock();
        let (Some(&before), Some(&this)) = (book.steps.get(&(step - 1)), book.steps.get(&step))
        else {
            let most = full + ply.div_ceil(2) * self.increment_ms();
            return Seat::BOTH.into_iter().try_for_each(|seat| within(shown, seat, 0, most));
        };
        let banked = match (this.banked, before.banked) {
            (Some(banked), _) => banked,
            (None, Some(mut banked)) if ply > 2 => {
                if state.offer.is_none() {
                    let next = state.moves.board().turn();
                    let (mover, gain) = match is_tie_called(state) {
                        true => (next, 0),
                        false => (next.other(), self.increment_ms()),
                    };
                    let uncharged = banked[mover.index()] + gain;
                    within(shown, mover, least(uncharged, before.sent, now), uncharged)?;
                    banked[mover.index()] = shown[mover.index()];
                    let charged = uncharged.saturating_sub(shown[mover.index()]);
                    book.charges.judge(mover, charged, this.thought_ms, self.allowance_ms)?;
                    let due = this.thought_ms.saturating_sub(self.allowance_ms);
                    book.has_paid[mover.index()] |= due > ROUNDING_MS && charged >= due;
                }
                banked
            }
            (None, _) => [full; 2],
        };
        let was_paused = this.was_paused || state.paused;
        book.steps.insert(step, Step { banked: Some(banked), was_paused, ..this });
        // Only a pause that ends is an outage. Otherwise a clock that is stuck would excuse itself.
        if this.was_paused && !state.paused {
            book.charges = Charges::default();
        }
        Seat::BOTH.into_iter().try_for_each(|seat| {
            let most = banked[seat.index()];
            let is_running = clock.running == Some(seat);
            within(shown, seat, if is_running { least(most, this.sent, now) } else { most }, most)
        })
    }

    fn increment_ms(&self) -> u64 {
        u64::from(self.control.increment_s()) * 1000
    }
}

impl Charges {
    fn judge(
        &mut self,
        mover: Seat,
        charged: u64,
        thought: u64,
        allowance: u64,
    ) -> Result<(), String> {
        // Nodes that disagree about the time move some of it from one seat to the other on every turn.
        let moved =
            mem::replace(&mut self.surplus_ms, charged.saturating_sub(thought).min(SKEW_MS));
        let of_seat = &mut self.uncharged_turns_by_seat[mover.index()];
        for (turns, allowance) in
            [(&mut self.uncharged_turns, allowance), (of_seat, allowance + moved)]
        {
            if charged + allowance < thought {
                *turns += 1;
            } else if thought > allowance {
                *turns = 0;
            }
        }
        let whose = if self.uncharged_turns >= MOST_UNCHARGED_TURNS {
            String::new()
        } else if self.uncharged_turns_by_seat[mover.index()] >= MOST_UNCHARGED_TURNS {
            format!(" of seat {}", mover.index() + 1)
        } else {
            return Ok(());
        };
        *self = Self::default();
        Err(format!(
            "charges {charged} ms for a turn of {thought} ms, \
             and too little for {MOST_UNCHARGED_TURNS} turns{whose} in a row"
        ))
    }
}

/// Whether the side to move has ended a PopOut game on a full board, with no move.
pub(crate) fn is_tie_called(state: &State) -> bool {
    state.moves.can_call_tie() && state.result.as_ref().is_some_and(|it| it.reason == Reason::Full)
}

/// What is left of `banked` at the worst, in a turn that cannot have begun before `began`.
fn least(banked: u64, began: Instant, now: Instant) -> u64 {
    banked.saturating_sub(millis(now - began) + SKEW_MS)
}

fn within(shown: [u64; 2], seat: Seat, least: u64, most: u64) -> Result<(), String> {
    let (shown, seat) = (shown[seat.index()], seat.index() + 1);
    if (least.saturating_sub(ROUNDING_MS)..=most + ROUNDING_MS).contains(&shown) {
        return Ok(());
    }
    let expected = if least == most { most.to_string() } else { format!("{least} to {most}") };
    Err(format!("gives seat {seat} {shown} ms, not {expected}"))
}

fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}

#[cfg(test)]
mod tests {
    use connect4_protocol::{ClockState, RoomCode};

    use super::*;

    /// A game of 60+2 with a move every 5 s. `clocks` are those shown after each move.
    fn play(clocks: &[[u64; 2]]) -> Result<(), String> {
        play_with_pauses(clocks, &[false])
    }

    /// Each move's state is shown once for each of `pauses`.
    fn play_with_pauses(clocks: &[[u64; 2]], pauses: &[bool]) -> Result<(), String> {
        let control = TimeControl::new(60, 2).unwrap();
        let (sheet, turn) = (Timesheet::new(control, Duration::ZERO), Duration::from_secs(5));
        let mut now = Instant::now();
        for (ply, &remaining_ms) in (1..).zip(clocks) {
            now += turn;
            sheet.note_step(now, turn);
            let moves = "12345677"[..ply].parse().unwrap();
            let mut state = State::new(RoomCode::from_random(1), moves);
            let running = (ply >= 2).then(|| moves.board().turn());
            state.clock = Some(ClockState { control, remaining_ms, running });
            for &paused in pauses {
                state.paused = paused;
                sheet.check(&state, ply as u64 + 1, now)?;
            }
        }
        Ok(())
    }

    const FULL: [u64; 2] = [60_000; 2];

    #[test]
    fn a_turn_is_charged_and_then_gains_the_increment() {
        assert_eq!(play(&[FULL, FULL, [57_000, 60_000], [57_000; 2], [54_000, 57_000]]), Ok(()));
    }

    #[test]
    fn a_missing_increment_is_found() {
        let error = play(&[FULL, FULL, [55_000, 60_000]]).unwrap_err();
        assert_eq!(error, "gives seat 1 55000 ms, not 56000 to 62000");
    }

    /// Eight moves, of which each after the first two is charged so much, by seat.
    fn charging(charges: [u64; 2]) -> Vec<[u64; 2]> {
        let mut clocks = vec![FULL; 2];
        for seat in [0, 1, 0, 1, 0, 1] {
            let mut next = *clocks.last().unwrap();
            next[seat] = next[seat] + 2000 - charges[seat];
            clocks.push(next);
        }
        clocks
    }

    #[test]
    fn a_seat_that_is_never_charged_is_found() {
        let error = play(&charging([5000, 0])).unwrap_err();
        assert!(error.ends_with("too little for 3 turns of seat 2 in a row"), "{error}");
    }

    #[test]
    fn nodes_that_disagree_may_favour_a_seat() {
        assert_eq!(play(&charging([5900, 4100])), Ok(()));
    }

    #[test]
    fn only_a_pause_that_ends_excuses_a_turn() {
        assert_eq!(play_with_pauses(&charging([0, 0]), &[false, true, false]), Ok(()));
        let error = play_with_pauses(&charging([0, 0]), &[true]).unwrap_err();
        assert!(error.starts_with("charges 0 ms"), "{error}");
    }

    #[test]
    fn two_free_turns_may_be_an_outage_and_three_may_not() {
        let free = [FULL, FULL, [62_000, 60_000], [62_000; 2]];
        assert_eq!(play(&[&free[..], &[[59_000, 62_000], [59_000, 64_000]]].concat()), Ok(()));
        let error = play(&[&free[..], &[[64_000, 62_000]]].concat()).unwrap_err();
        assert!(error.starts_with("charges 0 ms for a turn of 5000 ms"), "{error}");
    }
}
