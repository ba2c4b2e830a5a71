//! Who is in a room or an event now, and what they have typed there.

use connect4_protocol::{ErrorCode, ErrorReply, RoomCode, Seat, Writings};

use super::Moderation;
use crate::domain::event::{Entrant, Head};
use crate::domain::moderation::{Participant, Place, writings};
use crate::domain::room::Person;
use crate::live::in_time;
use crate::store::{GameRow, PlaceRow, Reports};

impl Moderation {
    pub(crate) async fn writings_in(&self, code: RoomCode) -> Result<Writings, ErrorReply> {
        if let Some(people) = self.people_in_room(code).await? {
            return Ok(writings(code, false, &people));
        }
        Ok(writings(code, true, &self.people_in_event(code).await?.ok_or_else(unknown_code)?))
    }

    /// `None` if there is no such room. One that has expired still shows the names of its last game.
    pub(super) async fn people_in_room(
        &self,
        code: RoomCode,
    ) -> Result<Option<Vec<Participant>>, ErrorReply> {
        if let Some(room) = in_time(self.live.rooms.find(code)).await? {
            return Ok(Some(room.participants()));
        }
        Ok(self.live.ask(self.store.games_before(code, u32::MAX, 1)).await?.first().map(players_of))
    }

    /// `None` if there is no such event.
    pub(super) async fn people_in_event(
        &self,
        code: RoomCode,
    ) -> Result<Option<Vec<Participant>>, ErrorReply> {
        let rows = self.live.ask(self.store.places_of_event(code)).await?;
        Ok((!rows.is_empty()).then(|| rows.iter().filter_map(member_of_event).collect()))
    }
}

pub(super) fn unknown_code() -> ErrorReply {
    ErrorReply::new(ErrorCode::NoRoom, "No room, game or event has that code.")
}

fn players_of(row: &GameRow) -> Vec<Participant> {
    let Ok(game) = row.decode() else { return Vec::new() };
    let participant = |person| {
        // The oldest games do not say who was the host.
        let by_default = Seat::BOTH[Person::index(person)];
        let seat = row.seat_of(person).unwrap_or(by_default);
        Participant {
            place: Place::of(row.code, person),
            player: row.players[seat.index()],
            seat: Some(seat),
            name: game.players[seat.index()].as_str().into(),
            lines: Vec::new(),
        }
    };
    [Person::Guest, Person::Host].map(participant).into()
}

fn member_of_event(&PlaceRow { place, ref record }: &PlaceRow) -> Option<Participant> {
    let (player, name) = if place.number == 0 {
        Head::decode(record).ok().map(|it| (it.player, it.name.as_str().into()))?
    } else {
        let entrant = Entrant::decode(record).ok().filter(|it| !it.has_gone())?;
        (entrant.player, entrant.name.as_str().into())
    };
    Some(Participant { place, player, seat: None, name, lines: Vec::new() })
}
