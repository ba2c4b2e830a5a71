//! An event's part in its series.

use connect4_protocol::RoomCode;
use connect4_protocol::event::{EventName, Row};
use jiff::Timestamp;

use super::{Event, Finisher, Head, Phase, Place, Results, System, Terms};
use crate::domain::room::TokenHash;
use crate::domain::time::ServiceTime;

const MOST_FURTHER_TOKENS: usize = 8;
/// It keeps the numbers of members small, however many entrants a server allows.
const MOST_ROWS_IN_A_SERIES: usize = 1_000_000;

impl Event {
    /// Makes this event part of a series, and gives the place of the one to follow it. It sets
    /// aside as many numbers of members as it can still need, with `most` entrants.
    pub(crate) fn place_for_next(
        &mut self,
        code: RoomCode,
        most: usize,
        now: ServiceTime,
    ) -> Place {
        let is_open = self.check_is_open(now).is_ok();
        let rows = self.entrants.len().max(if is_open { self.most_rows(most) } else { 0 });
        let mut links = self.head.links.clone();
        let own = *links.place.get_or_insert(Place { first: code, number: 1, members_before: 0 });
        let rows = *links.most_rows.get_or_insert(rows.min(MOST_ROWS_IN_A_SERIES) as u32);
        if links != self.head.links {
            self.edit_head().links = links;
        }
        let members_before = own.members_before.saturating_add(rows);
        Place { first: own.first, number: own.number.saturating_add(1), members_before }
    }

    pub(crate) fn lead_on_to(&mut self, next: RoomCode) {
        if self.head.links.next != Some(next) {
            self.edit_head().links.next = Some(next);
        }
    }

    /// Lets one more token open the event, in place of the oldest such if there are many.
    pub(crate) fn accept_token(&mut self, token: TokenHash) {
        if !self.head.has_token(token) {
            let tokens = &mut self.edit_head().links.further_tokens;
            tokens.insert(0, token);
            tokens.truncate(MOST_FURTHER_TOKENS);
        }
    }

    pub(crate) fn results(&self, code: RoomCode, standings: &[Row]) -> Results {
        let finisher = |&Row { entrant, ref name, points, bot, erased, .. }: &Row| {
            let (index, stored) = (entrant as usize - 1, &self.entrants[entrant as usize - 1]);
            let (member, player, name) = (stored.member(index), stored.player, name.clone());
            Finisher { entrant, member, player, name, points, is_bot: bot, is_erased: erased }
        };
        let started_on = self.head.course.started_on.and_then(|it| Timestamp::from_second(it).ok());
        Results {
            code,
            head: self.head.clone(),
            has_started: self.has_started(),
            games: self.pairings.len(),
            date: started_on.or(self.head.terms.starts_at),
            finishers: standings.iter().map(finisher).collect(),
        }
    }
}

impl Place {
    /// A deleted event's numbers can live on in an earlier one, so its successor begins above them.
    pub(crate) fn above(self, events: &[Results]) -> Self {
        let in_use = events.iter().flat_map(|it| &it.finishers).map(|it| it.member);
        Self { members_before: in_use.fold(self.members_before, u32::max), ..self }
    }
}

impl Head {
    pub(crate) fn has_had_a_next(&self) -> bool {
        self.links.next.is_some()
    }

    /// The head of the event that follows this one. The token that opened the first opens it too,
    /// since the first's link leads on to it.
    pub(crate) fn followed_by(&self, name: EventName, terms: Terms, place: Place) -> Self {
        let mut next = Self::new(name, self.organiser, terms);
        (next.player, next.links.place) = (self.player, Some(place));
        next
    }

    /// Whether its start needs to know how the event before it went.
    pub(crate) fn is_seeded_by_last_time(&self) -> bool {
        self.phase == Phase::Waiting
            && self.terms.system == System::Knockout
            && self.place().is_some()
    }
}
