//! Checks an arena's standings: each list in itself, and the last against the games.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

use connect4_bots_common::fault::{Cause, Fault};
use connect4_protocol::event::{EventGame, EventView, Row, Waiting};
use connect4_protocol::{ErrorCode, GameResult, Reason, RoomCode, Seat};
use parking_lot::Mutex;

/// Enough for the latest of each node.
const LISTS_KEPT: usize = 8;

/// The text of the lists that were read last, newest first, each without its last row.
#[derive(Default)]
pub(crate) struct KnownLists(Mutex<VecDeque<Box<str>>>);

/// A game that the tool has played to its result.
pub(crate) struct Played {
    /// By seat.
    pub(crate) entrants: [u32; 2],
    pub(crate) winner: Option<Seat>,
}

impl KnownLists {
    /// Every entrant gets the same hundred rows, and reading each copy would hold up the moves that
    /// are being timed. So this leaves out of a frame the rows that an earlier one had.
    pub(crate) fn shorten<'a>(&self, frame: &'a str) -> Cow<'a, str> {
        const ROWS: &str = r#""standings":["#;
        let event = Some(frame).filter(|frame| frame.starts_with(r#"{"type":"event","#));
        if let Some((head, rows)) = event.and_then(|frame| frame.split_once(ROWS)) {
            let mut known = self.0.lock();
            if let Some(rest) = known.iter().find_map(|known| rows.strip_prefix(&**known)) {
                return format!("{head}{ROWS}{rest}").into();
            }
            if let Some(comma) = rows.rfind(r#",{"entrant":"#) {
                known.push_front(rows[..=comma].into());
                known.truncate(LISTS_KEPT);
            }
        }
        frame.into()
    }
}

/// `entrant` is whom it was sent to, unless that is a follower.
pub(crate) fn check_view(view: &EventView, entrant: Option<u32>) -> Result<(), Fault> {
    let own = view.you.as_ref();
    let number = own.map(|you| you.row.entrant);
    if number != entrant {
        return Err(wrong(format!("`you` is entrant {number:?}, not {entrant:?}")));
    }
    if own.is_some_and(|you| you.waiting == Some(Waiting::RateLimit)) {
        let what = "an entrant is not paired, for --pairing-rate or --storage-rate";
        return Err(Fault::new(Cause::Refused(ErrorCode::RateLimited), what));
    }
    let rows = &view.standings;
    if let Some(row) = rows.iter().find(|row| row.points != 2 * row.won + row.tied) {
        let Row { entrant, points, won, tied, .. } = row;
        return Err(wrong(format!(
            "entrant {entrant} has {points} points for {won} won and {tied} tied"
        )));
    }
    match rows.windows(2).find(|two| two[0].rank > two[1].rank || two[0].points < two[1].points) {
        Some(two) => {
            Err(wrong(format!("entrant {} stands above {}", two[0].entrant, two[1].entrant)))
        }
        None => Ok(()),
    }
}

/// Each game that was played must be listed once, with its result.
pub(crate) fn check_games(
    played: &HashMap<RoomCode, Played>,
    games: &[EventGame],
) -> Result<(), Fault> {
    let listed: HashMap<_, _> = games.iter().map(|game| (game.room, game)).collect();
    if listed.len() < games.len() {
        return Err(wrong("the event lists a game twice".into()));
    }
    for (room, Played { entrants, winner }) in played {
        let found = listed.get(room).and_then(|it| Some((it.entrants, it.result.as_ref()?.winner)));
        if found != Some((*entrants, *winner)) {
            let what =
                format!("the event has {found:?}, not {entrants:?} with the winner {winner:?}");
            return Err(wrong(what).at(format_args!("room {room}")));
        }
    }
    Ok(())
}

/// Games that the tool has left may end at any moment. So the standings are read before and after
/// the games, and each entrant's points from those must lie between the two.
pub(crate) fn check_points(
    before: &[Row],
    games: &[EventGame],
    after: &[Row],
) -> Result<(), Fault> {
    let mut earned = HashMap::new();
    for game in games {
        for (seat, entrant) in Seat::BOTH.into_iter().zip(game.entrants) {
            *earned.entry(entrant).or_default() +=
                game.result.as_ref().map_or(0, |it| points(it, seat));
        }
    }
    let of =
        |rows: &[Row]| -> HashMap<_, _> { rows.iter().map(|it| (it.entrant, it.points)).collect() };
    let (before, after) = (of(before), of(after));
    for entrant in earned.keys().chain(before.keys()) {
        let [least, due, most] =
            [&before, &earned, &after].map(|it| *it.get(entrant).unwrap_or(&0));
        if !(least..=most).contains(&due) {
            return Err(wrong(format!(
                "entrant {entrant} has {most} points, and their games give {due}"
            )));
        }
    }
    Ok(())
}

fn points(result: &GameResult, seat: Seat) -> u32 {
    match result.winner {
        Some(winner) => 2 * u32::from(winner == seat),
        None => (result.reason != Reason::Abandoned).into(),
    }
}

fn wrong(what: String) -> Fault {
    Fault::new(Cause::WrongStandings, what)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_that_have_been_read_are_left_out() {
        let frame = |entrants: &[u32]| {
            let rows = Vec::from_iter(entrants.iter().map(|it| format!(r#"{{"entrant":{it}}}"#)));
            format!(r#"{{"type":"event","standings":[{}],"you":{{"entrant":7}}}}"#, rows.join(","))
        };
        let known = KnownLists::default();
        assert_eq!(known.shorten(&frame(&[1, 2, 3])), frame(&[1, 2, 3]));
        assert_eq!(known.shorten(&frame(&[1, 2, 3, 7])), frame(&[3, 7]));
        assert_eq!(known.shorten(&frame(&[2, 1, 3])), frame(&[2, 1, 3]));
    }
}
