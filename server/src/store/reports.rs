//! Reports and what they keep, written once for both stores.

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::queries::each;
use super::select::Parameter::{Blobs, Bytes, Code, Number, Numbers, Player};
use super::select::Row;
use super::select::Sql::{self, Apart, Shared};
use super::{Queries, StoreError};
use crate::domain::moderation::{Complaint, Participant, Place};
use crate::domain::player::PlayerId;

pub(crate) struct ReportRow {
    /// The Unix microsecond in which it was made.
    pub(crate) id: i64,
    pub(crate) code: RoomCode,
    /// Absent if it is damaged.
    pub(crate) complaint: Option<Complaint>,
}

/// An event's head, or one of its entrants.
pub(crate) struct PlaceRow {
    pub(crate) place: Place,
    pub(crate) record: Vec<u8>,
}

const KEEP: Sql = Apart {
    sqlite: "INSERT INTO reported
        SELECT ?1, ?2, value, nullif(unhex(?4 ->> key), x''), unhex(?5 ->> key) FROM json_each(?3)",
    postgres: "INSERT INTO connect4.reported
        SELECT $1::bigint, $2::text, place, nullif(player, ''), record
        FROM unnest($3::bigint[], $4::bytea[], $5::bytea[]) AS kept (place, player, record)",
};

const ADOPT: &str = "UPDATE connect4.reported SET player = owners.player FROM (
        SELECT report, place, coalesce(
            (SELECT player FROM connect4.seats WHERE room = kept.code AND is_host = (kept.place = 1)),
            (SELECT player FROM connect4.entrants WHERE event = kept.code AND number = kept.place),
            (SELECT organiser FROM connect4.events WHERE code = kept.code AND kept.place = 0)
        ) AS player FROM connect4.reported AS kept WHERE kept.player IS NULL
    ) AS owners
    WHERE owners.player IS NOT NULL AND reported.report = owners.report AND reported.place = owners.place";

/// Every date here is a Unix second.
#[async_trait]
pub(crate) trait Reports: Queries {
    async fn count_reports(&self) -> Result<u64, StoreError> {
        let rows = self.look_up(Shared("SELECT count(*) FROM connect4.reports"), &[]).await?;
        Ok(each(&rows, |row| row.get(0).map(i64::cast_unsigned))?.pop().unwrap_or(0))
    }

    /// Says false if the id is taken.
    async fn add_report(
        &self,
        (id, code, until): (i64, RoomCode, i64),
        complaint: &Complaint,
        people: &[Participant],
    ) -> Result<bool, StoreError> {
        const ADD: &str = "INSERT INTO connect4.reports VALUES ($1, $2, $3, $4)
            ON CONFLICT DO NOTHING RETURNING id";
        let head = [Number(id), Code(Some(code)), Number(until), Bytes(complaint.encode())];
        if self.write(Shared(ADD), &head).await?.is_empty() {
            return Ok(false);
        }
        let id_of = |it: &Participant| it.player.map(|it| it.0.into()).unwrap_or_default();
        let kept = [
            Number(id),
            Code(Some(code)),
            Numbers(people.iter().map(|it| it.place.number.into()).collect()),
            Blobs(people.iter().map(id_of).collect()),
            Blobs(people.iter().map(Participant::encode).collect()),
        ];
        self.write(KEEP, &kept).await.map(|_| true)
    }

    /// The latest report that says just this of that code.
    async fn report_like(
        &self,
        code: RoomCode,
        complaint: &Complaint,
    ) -> Result<Option<i64>, StoreError> {
        const SQL: &str = "SELECT max(id) FROM connect4.reports WHERE code = $1 AND record = $2";
        let rows = self.select(Shared(SQL), &[Code(Some(code)), Bytes(complaint.encode())]).await?;
        Ok(each(&rows, |row| row.get(0))?.pop().flatten())
    }

    /// Newest first.
    async fn reports_before(&self, before: i64, most: u32) -> Result<Vec<ReportRow>, StoreError> {
        const SQL: &str =
            "SELECT code, id, record FROM connect4.reports WHERE id < $1 ORDER BY id DESC LIMIT $2";
        each(&self.select(Shared(SQL), &[Number(before), Number(most.into())]).await?, |row| {
            let complaint = Complaint::decode(&row.get::<Vec<u8>>(2)?).ok();
            Ok(ReportRow { code: row.code()?, id: row.get(1)?, complaint })
        })
    }

    /// What these reports keep, each person with their report's id, in the order of their places.
    async fn kept_in(&self, reports: Vec<i64>) -> Result<Vec<(i64, Participant)>, StoreError> {
        const SQL: &str = "SELECT code, place, player, record, report FROM connect4.reported
            WHERE report = ANY ($1) ORDER BY report, place";
        kept(&self.select(Shared(SQL), &[Numbers(reports)]).await?)
    }

    /// The latest that any report keeps of each place under a code, the newest report's first.
    async fn last_kept_of(&self, code: RoomCode) -> Result<Vec<Participant>, StoreError> {
        const SQL: &str = "SELECT code, place, player, record, report FROM connect4.reported
            WHERE (report, place) IN
                (SELECT max(report), place FROM connect4.reported WHERE code = $1 GROUP BY place)
            ORDER BY report DESC";
        let rows = self.select(Shared(SQL), &[Code(Some(code))]).await?;
        Ok(kept(&rows)?.into_iter().map(|(_, it)| it).collect())
    }

    /// An event's head and entrants, in the order of their numbers.
    async fn places_of_event(&self, code: RoomCode) -> Result<Vec<PlaceRow>, StoreError> {
        const SQL: &str = "WITH head AS
                (SELECT code, record FROM connect4.events WHERE code = $1 AND status <> 'deleted')
            SELECT code, 0::bigint AS number, record FROM head
            UNION ALL SELECT event, number, record FROM connect4.entrants
                WHERE event = $1 AND EXISTS (SELECT 1 FROM head)
            ORDER BY number";
        let rows = self.select(Shared(SQL), &[Code(Some(code))]).await?;
        each(&rows, |row| Ok(PlaceRow { place: place(row)?, record: row.get(2)? }))
    }

    /// Every place that is a player's, or that a report keeps as theirs.
    async fn places_of(&self, player: PlayerId) -> Result<Vec<Place>, StoreError> {
        const SQL: &str = "SELECT code, place FROM connect4.reported WHERE player = $1
            UNION SELECT room, CASE WHEN is_host THEN 1 ELSE 0 END FROM connect4.seats WHERE player = $1
            UNION SELECT event, number FROM connect4.entrants WHERE player = $1
            UNION SELECT code, 0 FROM connect4.events WHERE organiser = $1";
        each(&self.select(Shared(SQL), &[Player(player)]).await?, place)
    }

    async fn delete_report(&self, id: i64) -> Result<(), StoreError> {
        const KEPT: &str = "DELETE FROM connect4.reported WHERE report = $1";
        const HEAD: &str = "DELETE FROM connect4.reports WHERE id = $1";
        self.write(Shared(KEPT), &[Number(id)]).await?;
        self.write(Shared(HEAD), &[Number(id)]).await.map(drop)
    }

    /// Makes what a report keeps of a place `heir`'s or, with none, deletes it.
    async fn mend_kept(
        &self,
        (report, place): (i64, Place),
        heir: Option<PlayerId>,
    ) -> Result<(), StoreError> {
        const GIVE: &str =
            "UPDATE connect4.reported SET player = $3 WHERE report = $1 AND place = $2";
        const DELETE: &str = "DELETE FROM connect4.reported WHERE report = $1 AND place = $2";
        let mut values = vec![Number(report), Number(place.number.into())];
        values.extend(heir.map(Player));
        self.write(Shared(if heir.is_some() { GIVE } else { DELETE }), &values).await.map(drop)
    }

    /// Gives what is kept of a place that had no player to the one who has taken it over since.
    async fn adopt_kept(&self) -> Result<(), StoreError> {
        const ANY: &str = "SELECT report FROM connect4.reported WHERE player IS NULL LIMIT 1";
        if !self.select(Shared(ANY), &[]).await?.is_empty() {
            self.write(Shared(ADOPT), &[]).await?;
        }
        Ok(())
    }

    /// Gives what is kept of a player to `heir` or, with none, deletes it. Counts the reports.
    async fn pass_kept_on(
        &self,
        player: PlayerId,
        heir: Option<PlayerId>,
    ) -> Result<usize, StoreError> {
        const GIVE: &str =
            "UPDATE connect4.reported SET player = $2 WHERE player = $1 RETURNING report";
        const DELETE: &str = "DELETE FROM connect4.reported WHERE player = $1 RETURNING report";
        let values = Vec::from_iter([player].into_iter().chain(heir).map(Player));
        Ok(self.write(Shared(if heir.is_some() { GIVE } else { DELETE }), &values).await?.len())
    }

    /// Most servers have none, and then need no write to sweep them.
    async fn has_moderation_rows(&self) -> Result<bool, StoreError> {
        const SQL: &str = "SELECT 1::bigint
            WHERE EXISTS (SELECT 1 FROM connect4.reports) OR EXISTS (SELECT 1 FROM connect4.reported)
                OR EXISTS (SELECT 1 FROM connect4.restrictions) OR EXISTS (SELECT 1 FROM connect4.addresses)";
        Ok(!self.select(Shared(SQL), &[]).await?.is_empty())
    }

    /// Deletes the reports that have expired by `now`. Those that end after `latest` were made under
    /// a wrong date, and end then.
    async fn expire_reports(&self, now: i64, latest: i64) -> Result<(), StoreError> {
        const REDATE: &str = "UPDATE connect4.reports SET until = $1 WHERE until > $1";
        const HEADS: &str = "DELETE FROM connect4.reports WHERE until <= $1";
        const KEPT: &str = "DELETE FROM connect4.reported
            WHERE NOT EXISTS (SELECT 1 FROM connect4.reports WHERE id = report)";
        self.write(Shared(REDATE), &[Number(latest)]).await?;
        self.write(Shared(HEADS), &[Number(now)]).await?;
        self.write(Shared(KEPT), &[]).await.map(drop)
    }
}

impl<S: Queries + ?Sized> Reports for S {}

fn place(row: &Row) -> rusqlite::Result<Place> {
    Ok(Place { code: row.code()?, number: row.get(1)? })
}

/// One damaged record must not hide the others.
fn kept(rows: &[Row]) -> Result<Vec<(i64, Participant)>, StoreError> {
    let read = each(rows, |row| {
        let kept = Participant::decode(place(row)?, row.player(2)?, &row.get::<Vec<u8>>(3)?);
        Ok(Some(row.get(4)?).zip(kept.ok()))
    });
    Ok(read?.into_iter().flatten().collect())
}
