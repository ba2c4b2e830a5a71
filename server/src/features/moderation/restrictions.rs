//! Imposing restrictions, finding who is under one, and lifting them.

use std::net::IpAddr;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use connect4_protocol::{
    ErrorCode, ErrorReply, Restricted, Restriction, Restrictions as Listed, RoomCode,
};
use jiff::Timestamp;

use super::Moderation;
use super::lifetimes::{DAY_S, LONGEST_ADDRESS_S};
use super::people::unknown_code;
use crate::domain::moderation::{Participant, Place, Subject, Who};
use crate::domain::names;
use crate::domain::player::PlayerId;
use crate::domain::room::Person;
use crate::live::in_time;
use crate::store::{Leaderboards, Reach, Reports, RestrictionRow, Restrictions};

const MOST_LISTED: u32 = 1000;
const MOST_ROOMS_RENAMED: u32 = 200;
/// The address of a seat that has just been taken may still be on its way to the store.
const WAIT_FOR_ADDRESS: Duration = Duration::from_millis(500);

/// Whoever wants to do what a restriction forbids.
#[derive(Clone, Copy, Default)]
pub(crate) struct Actor {
    /// The player of the key that they have shown.
    pub(crate) player: Option<PlayerId>,
    /// The seat that they are in, with its player. A token is enough for that.
    pub(crate) seat: Option<(Place, Option<PlayerId>)>,
    /// Absent if it is free of the limits.
    pub(crate) address: Option<IpAddr>,
}

impl Moderation {
    /// A new key at a restricted address stays restricted wherever it goes, if `may_store` agrees to that row.
    pub(crate) async fn restriction_of(
        &self,
        actor: Actor,
        may_store: impl FnOnce() -> bool,
    ) -> Result<Option<Restricted>, ErrorReply> {
        if !self.may_have_restrictions.load(SeqCst) {
            return Ok(None);
        }
        let (place, owner) = actor.seat.unzip();
        let (players, address) =
            ([actor.player, owner.flatten()], self.addresses.hash(actor.address));
        let subjects = players.into_iter().flatten().map(Subject::from);
        let subjects = Vec::from_iter(subjects.chain(place.map(Subject::from)).chain(address));
        if subjects.is_empty() {
            return Ok(None);
        }
        let mut rows = in_time(self.live.health.ask_to_read(self.lookups.submit(subjects))).await?;
        rows.retain(|row| row.until > self.now_s());
        rows.sort_by_key(|row| (row.reach != Reach::Address, row.until));
        let Some(row) = rows.last() else { return Ok(None) };
        if let (Reach::Address, Some(player)) = (row.reach, players[0].or(players[1])) {
            if self.live.ask(self.store.has_taken_part(player)).await? {
                return Ok(None);
            }
            if may_store() {
                self.live.ask(self.store.restrict_new_key(player, row.subject)).await?;
            }
        }
        let by_address = rows.iter().all(|row| row.reach != Reach::Culprit);
        Ok(Some(Restricted { until: date(row.until), by_address }))
    }

    /// Says who it was, or `None` if nobody is in that place. A repeat only sets the end anew.
    pub(crate) async fn restrict(
        &self,
        code: RoomCode,
        who: Who,
        days: u32,
    ) -> Result<Option<Participant>, ErrorReply> {
        let people = self.people_ever_in(code).await?;
        if people.is_empty() {
            return Err(unknown_code());
        }
        let Some(culprit) = people.into_iter().find(|it| it.is(who)) else { return Ok(None) };
        let (subject, now) = (culprit.subject(), self.now_s());
        let rows = self.live.ask(self.store.restrictions_of(vec![subject])).await?;
        let earlier = rows.iter().filter(|it| it.reach == Reach::Culprit).max_by_key(|it| it.until);
        let id = earlier.map_or(self.live.clock.date().as_microsecond(), |it| it.id);
        let until = now + i64::from(days) * DAY_S;
        // No erasure would find the name of someone who has no key.
        let name = if culprit.player.is_some() { &*culprit.name } else { "" };
        let row = RestrictionRow { subject, id, reach: Reach::Culprit, until };
        self.may_have_restrictions.store(true, SeqCst);
        self.live.ask(self.store.restrict(row, code, name)).await?;
        tracing::info!(%code, days, "restricted by the operator");

        // An erasure or a merge may have passed meanwhile.
        let people = self.people_ever_in(code).await.unwrap_or_else(|_| vec![culprit.clone()]);
        let owner = people.iter().find(|it| it.place == culprit.place).and_then(|it| it.player);
        if owner != culprit.player {
            self.live.ask(self.store.pass_restrictions_on(subject, owner)).await?;
        }
        self.restrict_address(id, culprit.place, until.min(now + LONGEST_ADDRESS_S)).await?;
        let culprit = Participant { player: owner, ..culprit };
        self.replace_names_of(&culprit).await.map(|()| Some(culprit))
    }

    pub(crate) async fn restrictions(&self) -> Result<Listed, ErrorReply> {
        let rows =
            self.live.ask(self.store.restrictions_in_force(self.now_s(), MOST_LISTED)).await?;
        let restrictions = rows.into_iter().map(|row| Restriction {
            id: row.id.cast_unsigned(),
            code: row.code,
            name: row.name,
            until: date(row.until),
            address_until: row.address_until.map(date),
            new_keys: row.new_keys,
        });
        Ok(Listed { restrictions: restrictions.collect() })
    }

    pub(crate) async fn lift(&self, id: i64, only_from_address: bool) -> Result<(), ErrorReply> {
        let from = if only_from_address { Reach::Address } else { Reach::Culprit };
        self.live.ask(self.store.lift(id, from)).await
    }

    /// Those who are there now, and then those whom only a report still knows, as after a closing.
    async fn people_ever_in(&self, code: RoomCode) -> Result<Vec<Participant>, ErrorReply> {
        let mut people = match self.people_in_room(code).await? {
            Some(people) => people,
            None => self.people_in_event(code).await?.unwrap_or_default(),
        };
        let mut kept = self.live.ask(self.store.last_kept_of(code)).await?;
        kept.retain(|it| people.iter().all(|present| present.place != it.place));
        people.extend(kept);
        Ok(people)
    }

    async fn restrict_address(&self, id: i64, place: Place, until: i64) -> Result<(), ErrorReply> {
        self.live.ask(self.store.redate_address(id, until)).await?;
        let mut address = self.live.ask(self.store.address_of(place, self.now_s())).await?;
        if address.is_none() {
            tokio::time::sleep(WAIT_FOR_ADDRESS).await;
            address = self.live.ask(self.store.address_of(place, self.now_s())).await?;
        }
        let Some(subject) = address else { return Ok(()) };
        let row = RestrictionRow { subject, id, reach: Reach::Address, until };
        self.live.ask(self.store.restrict(row, place.code, "")).await
    }

    /// In their rooms and on the leaderboards. Finished games keep the names that they ended with.
    async fn replace_names_of(&self, culprit: &Participant) -> Result<(), ErrorReply> {
        let name = names::generate(names::seed_of(PlayerId(culprit.subject().0)), None);
        let mut codes = vec![culprit.place.code];
        if let Some(player) = culprit.player {
            codes.extend(
                self.live.ask(self.store.rooms_of(player, false, MOST_ROOMS_RENAMED)).await?,
            );
            if self.live.ask(self.store.listing_of(player)).await?.is_some() {
                self.live.ask(self.store.list(player, &name, self.now_s())).await?;
            }
        }
        for code in codes {
            let Some(room) = in_time(self.live.rooms.find_sound(code)).await? else { continue };
            for person in Person::BOTH {
                let is_meant = |player: Option<PlayerId>| match culprit.player {
                    None => culprit.place == Place::of(code, person),
                    known => known == player,
                };
                in_time(room.edit(|room, _| {
                    room.rename(person, &name).filter(|_| is_meant(room.player_of(person)))
                }))
                .await?;
            }
        }
        Ok(())
    }
}

/// `what` ends the sentence "You cannot …".
pub(crate) fn refusal(restricted: &Restricted, what: &str) -> ErrorReply {
    let until = restricted.until.parse::<Timestamp>().unwrap_or_default();
    let until = until.strftime("%-d %B %Y, %H:%M UTC");
    let cause = match restricted.by_address {
        true => "The operator has restricted newcomers from your network, because of someone there",
        false => "The operator has restricted you",
    };
    let text = format!("{cause}. You cannot {what} until {until}, but you can play friends.");
    ErrorReply::new(ErrorCode::NotAllowed, text)
}

fn date(second: i64) -> String {
    Timestamp::from_second(second).unwrap_or(Timestamp::MAX).to_string()
}
