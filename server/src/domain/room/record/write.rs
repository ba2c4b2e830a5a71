//! Writing records, always in the newest format.

use std::borrow::Cow;

use connect4_protocol::{Name, RoomCode, Seat};
use jiff::Timestamp;

use super::layout::{
    Additions, GameAdditions, GameVariant, StoredAccess, StoredClock, StoredContest, StoredGame,
    StoredPlay, StoredRoom, StoredTurn, Variant,
};
use super::read::stored_game;
use super::{GAME_FORMAT, ROOM_FORMAT};
use crate::domain::room::outcome::Outcome;
use crate::domain::room::{Access, Contest, Hosting, Occupant, Owner, Person, Room};
use crate::domain::seal::{Unreadable, seal};
use crate::domain::setup::Setup;
use crate::domain::time::{micros, millis};

pub(crate) fn encode_room(room: &Room) -> Vec<u8> {
    let stored = StoredRoom {
        version: room.version,
        access: match room.access {
            Access::Private => StoredAccess::Private,
            Access::Public => StoredAccess::Public,
            Access::Quick => StoredAccess::Quick,
            Access::Event(Hosting { event, has_chat, generates_names }) => {
                StoredAccess::Event { code: event_code(event), has_chat, generates_names }
            }
        },
        time_control: room.time_control(),
        opened_at_us: room.opened_at.as_microsecond(),
        host: Cow::Borrowed(&room.host),
        contest: room.contest().map(contest),
    };
    seal(ROOM_FORMAT, &(stored, additions(room), variant(room), &room.rated))
}

/// The number and the lasting record of the room's game, if it has a result.
pub(crate) fn encode_game(room: &Room, ended_at: Timestamp) -> Option<(u32, Vec<u8>)> {
    let contest = room.contest().filter(|contest| contest.outcome.is_some())?;
    let mut occupants = [&room.host; 2];
    occupants[contest.host_seat.other().index()] = &contest.guest;
    let players = occupants.map(|occupant| occupant.name.as_str());
    let game = StoredGame { players, play: play(contest), ended_at_s: ended_at.as_second() };
    let clock = contest.clock.map(|clock| (clock.control, clock.banked.map(millis)));
    let event = room.hosting().map(|hosting| event_code(hosting.event));
    let additions = GameAdditions { bots: occupants.map(Occupant::is_bot), clock, event };
    let setup = Setup::of(&contest.game.whole()).unless_ordinary();
    let variant = GameVariant { setup, is_patient: room.pace.is_patient(), days: contest.days };
    Some((contest.number, seal(GAME_FORMAT, &(game, additions, variant, room.shown_ratings()))))
}

/// A finished game's record, with `Guest` for the name in `seat`, and no rating.
pub(crate) fn erase_name(record: &[u8], seat: Seat) -> Result<Vec<u8>, Unreadable> {
    let guest = Name::default();
    let ((mut game, mut additions, variant), mut ratings) = stored_game(record)?;
    game.players[seat.index()] = guest.as_str();
    additions.bots[seat.index()] = false;
    ratings.iter_mut().for_each(|it| it[seat.index()] = None);
    Ok(seal(GAME_FORMAT, &(game, additions, variant, ratings)))
}

fn event_code(code: RoomCode) -> [u8; 8] {
    code.as_str().as_bytes().try_into().unwrap_or_default()
}

fn contest(contest: &Contest) -> StoredContest<'_> {
    StoredContest {
        guest: Cow::Borrowed(&contest.guest),
        number: contest.number,
        host_seat: contest.host_seat,
        play: play(contest),
        clock: contest
            .clock
            .map(|clock| StoredClock { banked_us: clock.banked.map(micros), running_since: None }),
        offer: contest.offers.open.or(contest.offers.declined),
    }
}

fn play(contest: &Contest) -> StoredPlay<'_> {
    let ending = contest.outcome.filter(|it| !matches!(it, Outcome::OnTheBoard(_)));
    StoredPlay { moves: contest.game.as_str(), ending }
}

fn additions(room: &Room) -> Additions {
    let offers = room.contest().map(|contest| contest.offers).unwrap_or_default();
    Additions {
        is_patient: room.pace.is_patient(),
        is_closed: room.is_closed(),
        turn: room.contest().and_then(|contest| contest.turn).map(|turn| StoredTurn {
            used_us: micros(turn.used),
            counted_from: turn.counted_from,
            began_in_outage: turn.began_in_outage,
            first_move_limit_us: turn.first_move_limit.map(micros),
        }),
        offer_is_declined: offers.declined.is_some(),
        offer_history: offers.history,
        owners: Person::BOTH.map(|it| room.occupant(it).map_or(Owner::Nobody, |it| it.owner)),
    }
}

fn variant(room: &Room) -> Variant {
    let waiting = Setup { rules: room.rules, ..Setup::default() };
    Variant {
        setup: room.contest().map_or(waiting, |it| Setup::of(&it.game.whole())).unless_ordinary(),
        first: room.first,
        rematches: room.contest().map_or(0, |contest| contest.rematches),
        days: room.pace.days(),
        invitee: room.invitee,
        changed_at_s: room.changed_at_s,
    }
}
