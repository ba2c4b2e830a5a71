//! Reading records of every format that was ever released.

use connect4_protocol::{ClockState, FinishedGame, Game, Name, RoomCode, Settings, TimeControl};
use jiff::Timestamp;

use super::layout::{
    Additions, GameAdditions, GameRatings, GameVariant, StoredAccess, StoredContest, StoredGame,
    StoredPlay, StoredRoom, StoredTurn, Variant,
};
use super::{GAME_FORMAT, ROOM_FORMAT};
use crate::domain::room::clock::Clock;
use crate::domain::room::kept_ratings::on_the_wire;
use crate::domain::room::offers::Offers;
use crate::domain::room::outcome::Outcome;
use crate::domain::room::turn::Turn;
use crate::domain::room::{Access, Contest, Hosting, Occupant, Owner, Pace, Room, Stage};
use crate::domain::seal::Unreadable::{self, Damaged};
use crate::domain::seal::{parse, unseal};
use crate::domain::setup::Setup;
use crate::domain::time::from_micros;

pub(crate) fn decode_room(record: &[u8]) -> Result<Room, Unreadable> {
    let (((stored, additions), variant), rated) = match unseal(record, ROOM_FORMAT)? {
        (1, body) => ((parse(body).map(with_implied_additions)?, Variant::default()), None),
        (2, body) => ((parse(body)?, Variant::default()), None),
        (3, body) => (parse(body)?, None),
        (_, body) => parse(body)?,
    };
    let control = stored.time_control;
    Ok(Room {
        version: stored.version,
        access: match stored.access {
            StoredAccess::Private => Access::Private,
            StoredAccess::Public => Access::Public,
            StoredAccess::Quick => Access::Quick,
            StoredAccess::Event { code, has_chat, generates_names } => {
                Access::Event(Hosting { event: event_code(code)?, has_chat, generates_names })
            }
        },
        pace: if additions.is_patient && control.is_none() {
            Pace::Patient(variant.days)
        } else {
            Pace::of(control)
        },
        rules: variant.setup.unwrap_or_default().rules,
        first: variant.first,
        invitee: variant.invitee,
        rated,
        changed_at_s: variant.changed_at_s,
        opened_at: Timestamp::from_microsecond(stored.opened_at_us)
            .map_err(|_| Damaged("its date"))?,
        host: occupant(&stored.host, additions.owners[0]),
        stage: match stored.contest {
            Some(stored) => Stage::Started(contest(stored, control, additions, &variant)?),
            None if additions.is_closed => Stage::Closed,
            None => Stage::Waiting,
        },
    })
}

pub(crate) fn decode_game(
    room: RoomCode,
    game: u32,
    record: &[u8],
) -> Result<FinishedGame, Unreadable> {
    let ((stored, additions, variant), ratings) = stored_game(record)?;
    let (GameAdditions { bots, clock, event }, GameVariant { setup, is_patient, days }) =
        (additions, variant);
    let (moves, outcome) = play(stored.play, setup)?;
    let ended_at = Timestamp::from_second(stored.ended_at_s).map_err(|_| Damaged("its date"))?;
    Ok(FinishedGame {
        room,
        game,
        players: [name(stored.players[0])?, name(stored.players[1])?],
        moves,
        result: outcome.ok_or(Damaged("it has no result"))?.result(moves.board()),
        ended_at: ended_at.to_string(),
        bots: bots.contains(&true).then_some(bots),
        clock: clock.map(|(control, remaining_ms)| ClockState {
            control,
            remaining_ms,
            running: None,
        }),
        patient: is_patient,
        days,
        event: event.map(event_code).transpose()?,
        rated: ratings.is_some(),
        ratings: ratings.map(on_the_wire),
    })
}

fn event_code(stored: [u8; 8]) -> Result<RoomCode, Unreadable> {
    String::from_utf8_lossy(&stored).parse().map_err(|_| Damaged("its event"))
}

/// A sound record's second of ending, its settings and which seats had a bot. No move is replayed.
pub(crate) fn glance_at(record: &[u8]) -> Option<(i64, Settings, [bool; 2])> {
    let ((game, additions, GameVariant { setup, is_patient, days }), ratings) =
        stored_game(record).ok()?;
    let (clock, rules) = (additions.clock.map(|it| it.0), setup.unwrap_or_default().rules);
    let settings = Settings { clock, patient: is_patient, days, rules, rated: ratings.is_some() };
    Some((game.ended_at_s, settings, additions.bots))
}

pub(super) fn stored_game(
    record: &[u8],
) -> Result<((StoredGame<'_>, GameAdditions, GameVariant), GameRatings), Unreadable> {
    let unrated = match unseal(record, GAME_FORMAT)? {
        (1, body) => (parse(body)?, GameAdditions::default(), GameVariant::default()),
        (2, body) => {
            parse(body).map(|(game, additions)| (game, additions, GameVariant::default()))?
        }
        (3, body) => parse(body)?,
        (_, body) => return parse(body),
    };
    Ok((unrated, None))
}

/// Format 1 timed a turn only on a running clock. Other turns are timed from the next move.
fn with_implied_additions(room: StoredRoom<'_>) -> (StoredRoom<'_>, Additions) {
    let since = room.contest.as_ref().and_then(|it| it.clock.as_ref()?.running_since);
    let turn = since.map(|counted_from| StoredTurn {
        used_us: 0,
        counted_from,
        began_in_outage: false,
        first_move_limit_us: None,
    });
    (room, Additions { turn, ..Additions::default() })
}

fn occupant(stored: &Occupant, owner: Owner) -> Occupant {
    // An earlier release left an erased seat its first token, with which it could be renamed.
    if owner == Owner::Erased { stored.erased() } else { Occupant { owner, ..stored.clone() } }
}

fn contest(
    stored: StoredContest<'_>,
    control: Option<TimeControl>,
    additions: Additions,
    variant: &Variant,
) -> Result<Contest, Unreadable> {
    let (game, outcome) = play(stored.play, variant.setup)?;
    let clock = match (control, stored.clock) {
        (None, None) => None,
        (Some(control), Some(it)) => Some(Clock { control, banked: it.banked_us.map(from_micros) }),
        _ => return Err(Damaged("its clock")),
    };
    let offers = Offers {
        open: stored.offer.filter(|_| !additions.offer_is_declined),
        declined: stored.offer.filter(|_| additions.offer_is_declined),
        history: additions.offer_history,
    };
    let turn = additions.turn.filter(|_| outcome.is_none()).map(|turn| Turn {
        used: from_micros(turn.used_us),
        counted_from: turn.counted_from,
        began_in_outage: turn.began_in_outage,
        first_move_limit: turn.first_move_limit_us.map(from_micros),
    });
    let guest = occupant(&stored.guest, additions.owners[1]);
    let (number, host_seat) = (stored.number, stored.host_seat);
    let (game, rematches, days) = (game.into(), variant.rematches, variant.days);
    Ok(Contest { guest, number, rematches, host_seat, game, clock, days, turn, offers, outcome })
}

fn play(
    stored: StoredPlay<'_>,
    setup: Option<Setup>,
) -> Result<(Game, Option<Outcome>), Unreadable> {
    let game = setup.unwrap_or_default().replay(stored.moves).ok_or(Damaged("its moves"))?;
    match (game.ending().map(Outcome::OnTheBoard), stored.ending) {
        (Some(_), Some(_)) => Err(Damaged("it has two results")),
        (on_the_board, ending) => Ok((game, on_the_board.or(ending))),
    }
}

fn name(stored: &str) -> Result<Name, Unreadable> {
    Name::new(stored).map_err(|_| Damaged("a name"))
}
