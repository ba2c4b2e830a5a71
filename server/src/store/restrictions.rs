//! Restrictions, and the addresses that they may need, written once for both stores.

use async_trait::async_trait;
use connect4_protocol::RoomCode;

use super::queries::each;
use super::select::Parameter::{self, Blobs, Bytes, Code, Number, Player};
use super::select::Sql::{self, Apart, Shared};
use super::{Queries, StoreError};
use crate::domain::moderation::{Place, Subject};
use crate::domain::player::PlayerId;

/// Why a restriction holds for a subject. The numbers are stored, and stand in the SQL here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Culprit = 0,
    Address = 1,
    NewKey = 2,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RestrictionRow {
    pub(crate) subject: Subject,
    /// The Unix microsecond in which it was imposed.
    pub(crate) id: i64,
    pub(crate) reach: Reach,
    pub(crate) until: i64,
}

/// All the rows of one restriction.
pub(crate) struct RestrictionSummary {
    pub(crate) id: i64,
    pub(crate) code: RoomCode,
    pub(crate) name: Option<String>,
    pub(crate) until: i64,
    pub(crate) address_until: Option<i64>,
    pub(crate) new_keys: u64,
}

const NOTE: Sql = Apart {
    sqlite: "INSERT INTO addresses SELECT unhex(value), unhex(?2 ->> key), ?3 FROM json_each(?1) WHERE true
        ON CONFLICT DO UPDATE SET address = excluded.address, until = max(until, ?3)",
    postgres: "INSERT INTO connect4.addresses AS old
        SELECT place, address, $3::bigint FROM unnest($1::bytea[], $2::bytea[]) AS seen (place, address)
        ORDER BY place
        ON CONFLICT (place) DO UPDATE SET address = excluded.address, until = greatest(old.until, $3)",
};

/// Every date here is a Unix second.
#[async_trait]
pub(crate) trait Restrictions: Queries {
    /// Each seat that is taken waits for this. It gives those that have run out too.
    async fn restrictions_of(
        &self,
        subjects: Vec<Subject>,
    ) -> Result<Vec<RestrictionRow>, StoreError> {
        const SQL: &str = "SELECT subject, id, kind, until FROM connect4.restrictions
            WHERE subject = ANY ($1::bytea[])";
        each(&self.look_up(Shared(SQL), &[list(subjects)]).await?, |row| {
            let reach = match row.get(2)? {
                0 => Reach::Culprit,
                1 => Reach::Address,
                _ => Reach::NewKey,
            };
            let (subject, id, until) = (Subject(row.get(0)?), row.get(1)?, row.get(3)?);
            Ok(RestrictionRow { subject, id, reach, until })
        })
    }

    /// The newest first.
    async fn restrictions_in_force(
        &self,
        now: i64,
        most: u32,
    ) -> Result<Vec<RestrictionSummary>, StoreError> {
        const SQL: &str = "SELECT min(code), id, max(until), max(CASE WHEN kind = 1 THEN until END),
                count(CASE WHEN kind = 2 THEN 1 END),
                (SELECT name FROM connect4.restrictions WHERE id = listed.id AND kind = 0 LIMIT 1)
            FROM connect4.restrictions AS listed WHERE until > $1 GROUP BY id ORDER BY id DESC LIMIT $2";
        each(&self.select(Shared(SQL), &[Number(now), Number(most.into())]).await?, |row| {
            Ok(RestrictionSummary {
                code: row.code()?,
                id: row.get(1)?,
                until: row.get(2)?,
                address_until: row.get(3)?,
                new_keys: row.get(4).map(i64::cast_unsigned)?,
                name: row.text(5)?.filter(|name| !name.is_empty()),
            })
        })
    }

    /// A row that is there already only gets the new date.
    async fn restrict(
        &self,
        row: RestrictionRow,
        code: RoomCode,
        name: &str,
    ) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.restrictions VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (subject, id) DO UPDATE SET until = $4";
        let [id, kind, until] = [row.id, row.reach as i64, row.until].map(Number);
        let values = [one(row.subject), id, kind, until, Code(Some(code)), Bytes(name.into())];
        self.write(Shared(SQL), &values).await.map(drop)
    }

    /// Sets the date until which a restriction holds for an address, and for the keys from there.
    async fn redate_address(&self, id: i64, until: i64) -> Result<(), StoreError> {
        const SQL: &str = "UPDATE connect4.restrictions SET until = $2 WHERE id = $1 AND kind > 0";
        self.write(Shared(SQL), &[Number(id), Number(until)]).await.map(drop)
    }

    /// Extends the restrictions of an address to a player. One that was just lifted stays so.
    async fn restrict_new_key(&self, player: PlayerId, address: Subject) -> Result<(), StoreError> {
        const SQL: &str = "INSERT INTO connect4.restrictions
            SELECT $1, id, 2, until, code, name FROM connect4.restrictions WHERE subject = $2
            ON CONFLICT DO NOTHING";
        self.write(Shared(SQL), &[Player(player), one(address)]).await.map(drop)
    }

    async fn free_new_key(&self, player: PlayerId) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.restrictions WHERE subject = $1 AND kind = 2";
        self.write(Shared(SQL), &[Player(player)]).await.map(drop)
    }

    /// Whether a player has a seat, a game, an entrant, an event or a rating.
    async fn has_taken_part(&self, player: PlayerId) -> Result<bool, StoreError> {
        const SQL: &str = "SELECT 1::bigint
            WHERE EXISTS (SELECT 1 FROM connect4.seats WHERE player = $1)
                OR EXISTS (SELECT 1 FROM connect4.tallies WHERE player = $1)
                OR EXISTS (SELECT 1 FROM connect4.entrants WHERE player = $1)
                OR EXISTS (SELECT 1 FROM connect4.events WHERE organiser = $1)
                OR EXISTS (SELECT 1 FROM connect4.ratings WHERE player = $1)";
        Ok(!self.select(Shared(SQL), &[Player(player)]).await?.is_empty())
    }

    /// Deletes the rows of a restriction that reach this far or further.
    async fn lift(&self, id: i64, from: Reach) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.restrictions WHERE id = $1 AND kind >= $2";
        self.write(Shared(SQL), &[Number(id), Number(from as i64)]).await.map(drop)
    }

    /// Gives a subject's restrictions to `heir` or, with none, deletes them. Counts them.
    async fn pass_restrictions_on(
        &self,
        subject: Subject,
        heir: Option<PlayerId>,
    ) -> Result<usize, StoreError> {
        const COPY: &str = "INSERT INTO connect4.restrictions AS old
            SELECT $2, id, kind, until, code, name FROM connect4.restrictions WHERE subject = $1
            ON CONFLICT (subject, id) DO UPDATE
            SET kind = excluded.kind, until = excluded.until, name = excluded.name
            WHERE excluded.kind < old.kind";
        const DELETE: &str = "DELETE FROM connect4.restrictions WHERE subject = $1 RETURNING id";
        if let Some(heir) = heir {
            self.write(Shared(COPY), &[one(subject), Player(heir)]).await?;
        }
        Ok(self.write(Shared(DELETE), &[one(subject)]).await?.len())
    }

    /// No place may be listed twice.
    async fn note_addresses(
        &self,
        seen: Vec<(Place, Subject)>,
        until: i64,
    ) -> Result<(), StoreError> {
        let (places, addresses): (Vec<_>, Vec<_>) = seen.into_iter().unzip();
        self.write(NOTE, &[list(places), list(addresses), Number(until)]).await.map(drop)
    }

    async fn address_of(&self, place: Place, now: i64) -> Result<Option<Subject>, StoreError> {
        const SQL: &str = "SELECT address FROM connect4.addresses WHERE place = $1 AND until > $2";
        let rows = self.select(Shared(SQL), &[one(place.into()), Number(now)]).await?;
        Ok(each(&rows, |row| row.get(0).map(Subject))?.pop())
    }

    async fn keep_addresses(&self, places: Vec<Place>, until: i64) -> Result<(), StoreError> {
        const SQL: &str =
            "UPDATE connect4.addresses SET until = $2 WHERE place = ANY ($1::bytea[])";
        self.write(Shared(SQL), &[list(places), Number(until)]).await.map(drop)
    }

    async fn forget_addresses(&self, places: Vec<Place>) -> Result<(), StoreError> {
        const SQL: &str = "DELETE FROM connect4.addresses WHERE place = ANY ($1::bytea[])";
        self.write(Shared(SQL), &[list(places)]).await.map(drop)
    }

    /// Deletes some of the addresses that end by `now` or, under a wrong date, after `latest`. Says
    /// whether there were any.
    async fn expire_addresses(&self, now: i64, latest: i64) -> Result<bool, StoreError> {
        const SQL: &str = "DELETE FROM connect4.addresses WHERE place IN
            (SELECT place FROM connect4.addresses WHERE until <= $1 OR until > $2 LIMIT 500)
            RETURNING until";
        Ok(!self.write(Shared(SQL), &[Number(now), Number(latest)]).await?.is_empty())
    }

    /// Deletes the rows that have run out by `now`. `latest` has the last date that is possible for a
    /// culprit, and that for the rest. Later ones were written under a wrong date, and end then.
    async fn expire_restrictions(&self, now: i64, latest: [i64; 2]) -> Result<(), StoreError> {
        const REDATE: &str = "UPDATE connect4.restrictions
            SET until = CASE WHEN kind = 0 THEN $1::bigint ELSE $2::bigint END
            WHERE until > CASE WHEN kind = 0 THEN $1::bigint ELSE $2::bigint END";
        const DELETE: &str = "DELETE FROM connect4.restrictions WHERE until <= $1";
        self.write(Shared(REDATE), &latest.map(Number)).await?;
        self.write(Shared(DELETE), &[Number(now)]).await.map(drop)
    }
}

impl<S: Queries + ?Sized> Restrictions for S {}

fn one(subject: Subject) -> Parameter {
    Bytes(subject.0.into())
}

fn list(subjects: Vec<impl Into<Subject>>) -> Parameter {
    Blobs(subjects.into_iter().map(|it| it.into().0.into()).collect())
}
