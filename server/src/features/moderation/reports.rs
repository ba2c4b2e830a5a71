//! Taking reports, and showing them to the operator.

use std::cmp::Reverse;

use connect4_protocol::{ErrorCode, ErrorReply, Report, Reports, RoomCode};
use jiff::Timestamp;

use super::Moderation;
use super::lifetimes::{LONGEST_ADDRESS_S, REPORT_S};
use crate::domain::moderation::{Complaint, Participant, writings};
use crate::store::{ReportRow, Reports as _, Restrictions};

/// More than one address can make before its first expires.
const MOST_WAITING: u64 = 5000;
const MOST_ENTRANTS_KEPT: usize = 200;

impl Moderation {
    /// `pay` is shown what a new report keeps, and may refuse it. A repeat is free.
    pub(crate) async fn report(
        &self,
        code: RoomCode,
        complaint: &Complaint,
        pay: impl FnOnce(&[Participant]) -> Result<(), ErrorReply>,
    ) -> Result<(), ErrorReply> {
        let people = self.people_reported(code, complaint).await?.ok_or_else(|| match complaint
            .is_of_event
        {
            true => ErrorReply::new(ErrorCode::NoEvent, "There is no such event."),
            false => ErrorReply::new(ErrorCode::NoRoom, "There is no such room."),
        })?;
        let people = worth_keeping(people, &complaint.text);
        if let Some(id) = self.live.ask(self.store.report_like(code, complaint)).await?
            && self.live.ask(self.store.kept_in(vec![id])).await?.iter().map(|it| &it.1).eq(&people)
        {
            return Ok(());
        }
        if self.count_reports().await? >= MOST_WAITING {
            let cause = "Too many reports are waiting for the operator. Try again later.";
            return Err(ErrorReply::new(ErrorCode::ServerFull, cause));
        }
        pay(&people)?;
        let (mut id, now) = (self.live.clock.date().as_microsecond(), self.now_s());
        while !self
            .live
            .ask(self.store.add_report((id, code, now + REPORT_S), complaint, &people))
            .await?
        {
            id += 1;
        }
        tracing::info!(%code, "reported");
        self.mend(id, (code, complaint), &people).await?;
        let places = people.iter().map(|it| it.place).collect();
        self.live.ask(self.store.keep_addresses(places, now + LONGEST_ADDRESS_S)).await
    }

    pub(crate) async fn count_reports(&self) -> Result<u64, ErrorReply> {
        self.live.ask(self.store.count_reports()).await
    }

    pub(crate) async fn reports(&self, before: i64, most: u32) -> Result<Reports, ErrorReply> {
        let mut rows = self.live.ask(self.store.reports_before(before, most + 1)).await?;
        let has_more = rows.len() > most as usize;
        rows.truncate(most as usize);
        let next = rows.last().filter(|_| has_more).map(|it| it.id.to_string());
        let mut kept =
            self.live.ask(self.store.kept_in(rows.iter().map(|it| it.id).collect())).await?;
        let report = |ReportRow { id, code, complaint }| {
            let people = Vec::from_iter(kept.extract_if(.., |it| it.0 == id).map(|it| it.1));
            let Complaint { is_of_event, text } = complaint.unwrap_or_else(|| Complaint {
                is_of_event: people.iter().any(|it| it.seat.is_none()),
                text: "(This report's text is damaged.)".into(),
            });
            let made_at = Timestamp::from_second(id / 1_000_000).unwrap_or_default().to_string();
            Report {
                id: id.cast_unsigned(),
                made_at,
                text,
                kept: writings(code, is_of_event, &people),
            }
        };
        Ok(Reports { reports: rows.into_iter().map(report).collect(), next })
    }

    pub(crate) async fn dismiss(&self, id: i64) -> Result<(), ErrorReply> {
        self.live.ask(self.store.delete_report(id)).await
    }

    async fn people_reported(
        &self,
        code: RoomCode,
        complaint: &Complaint,
    ) -> Result<Option<Vec<Participant>>, ErrorReply> {
        match complaint.is_of_event {
            true => self.people_in_event(code).await,
            false => self.people_in_room(code).await,
        }
    }

    /// An erasure or a merge may have passed between reading the people and storing them.
    async fn mend(
        &self,
        id: i64,
        (code, complaint): (RoomCode, &Complaint),
        kept: &[Participant],
    ) -> Result<(), ErrorReply> {
        let people = self.people_reported(code, complaint).await?.unwrap_or_default();
        for Participant { place, player, .. } in kept {
            let owner = people.iter().find(|it| it.place == *place).map(|it| it.player);
            if owner != Some(*player) {
                self.live.ask(self.store.mend_kept((id, *place), owner.flatten())).await?;
            }
        }
        Ok(())
    }
}

/// Of a large event: its name, the entrants whom the text names, and then the latest to enter.
fn worth_keeping(mut people: Vec<Participant>, text: &str) -> Vec<Participant> {
    let text = text.to_lowercase();
    people.sort_by_cached_key(|it| {
        (it.place.number > 0, !text.contains(&it.name.to_lowercase()), Reverse(it.place.number))
    });
    people.truncate(1 + MOST_ENTRANTS_KEPT);
    people.sort_by_key(|it| it.place.number);
    people
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::moderation::Place;

    #[test]
    fn a_large_event_keeps_its_name_the_entrant_who_is_named_and_the_latest() {
        let entrant = |number| Participant {
            place: Place { code: RoomCode::from_random(1), number },
            player: None,
            seat: None,
            name: format!("Name {number}!"),
            lines: Vec::new(),
        };
        let kept = worth_keeping((0..=5000).map(entrant).collect(), "Look at NAME 17! Rude.");
        let numbers = kept.iter().map(|it| it.place.number);
        assert!(numbers.eq([0, 17].into_iter().chain(4802..=5000)));
    }
}
