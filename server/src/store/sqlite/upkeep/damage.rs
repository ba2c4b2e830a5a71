//! Reading every page and every record of a store, to see whether it is whole.

use std::fmt;
use std::path::Path;

use rusqlite::Connection;

use super::source::Source;
use crate::domain::conversation::Conversation;
use crate::domain::event::{Entrant, Head, Pairing};
use crate::domain::moderation::{Complaint, Participant, Place};
use crate::domain::room::record::{decode_game, decode_room};
use crate::domain::seal::unseal;
use crate::domain::subscription::Subscription;
use crate::store::select::Row;
use crate::store::sqlite::change::Change;
use crate::store::sqlite::codes::code_of;
use crate::store::sqlite::file::{FileError, Lock, schema};
use crate::store::sqlite::journal::Flaw;
use crate::store::sqlite::select::fields;
use crate::store::sqlite::transaction::is_damage;
use crate::store::{leaders, ratings};

const MOST_NAMED: usize = 20;

/// What a whole store holds.
pub(crate) struct Report {
    rooms: u64,
    games: u64,
    /// What its owner should know, although it is no damage.
    flaw: Option<Flaw>,
}

#[derive(Clone, Copy)]
enum Record {
    Room,
    Game,
    Chat,
    Event,
    Entrant,
    Pairing,
    Report,
    Reported,
}

#[derive(Default)]
struct Findings {
    named: Vec<String>,
    more: u64,
}

/// Fails with [`FileError::Damaged`] unless all is whole. It changes nothing.
pub(crate) fn check(store: &Path) -> Result<Report, FileError> {
    examine(&Source::open(store)?)
}

pub(super) fn examine(source: &Source) -> Result<Report, FileError> {
    let mut findings = Findings::default();
    let report =
        source.connection.unchecked_transaction().map_err(FileError::from).and_then(|_view| {
            findings.read_pages(&source.connection)?;
            findings.read_records(source)
        });
    source.vouch_for(match report {
        Err(FileError::Sqlite(error)) if is_damage(&error) => {
            findings.note(error.to_string());
            Err(findings.into())
        }
        Ok(_) if !findings.named.is_empty() => Err(findings.into()),
        report => report,
    })
}

impl Findings {
    fn note(&mut self, damage: String) {
        if self.named.len() < MOST_NAMED { self.named.push(damage) } else { self.more += 1 }
    }

    fn read_pages(&mut self, store: &Connection) -> rusqlite::Result<()> {
        store.pragma_query(None, "integrity_check", |row| {
            let lines: String = row.get(0)?;
            let faults = lines.lines().filter(|line| *line != "ok" && !line.starts_with("***"));
            faults.for_each(|fault| self.note(fault.into()));
            Ok(())
        })
    }

    fn read_records(&mut self, source: &Source) -> Result<Report, FileError> {
        use Record::{Chat, Entrant, Event, Game, Pairing, Room};
        let store = &source.connection;
        let (mut rooms, mut games) = (self.read_table(store, Room)?, self.read_table(store, Game)?);
        if schema::version(store)? >= 2 {
            for kind in [Chat, Event, Entrant, Pairing] {
                self.read_table(store, kind)?;
            }
        }
        if schema::version(store)? >= 4 {
            self.read_rows(store, "keys", Row::key)?;
        }
        if schema::version(store)? >= 5 {
            self.read_subscriptions_and_secrets(store)?;
        }
        if schema::version(store)? >= 6 {
            self.read_rows(store, "ratings", |row| row.player(0).and(ratings::read(row)))?;
            self.read_rows(store, "listings", leaders::listing)?;
        }
        if schema::version(store)? >= 7 {
            self.read_table(store, Record::Report)?;
            self.read_table(store, Record::Reported)?;
            self.read_restrictions(store)?;
        }
        let replay = source.remains.onto(store)?;
        replay.for_each_change(|change| {
            if let Change::Chat(chat) = change {
                self.read(Chat, chat.room, 0, &chat.record);
            }
            if let Some(row) = change.row() {
                rooms += u64::from(row.version == 1);
                self.read(Room, row.code, 0, &row.record);
            }
            if let Some(game) = change.game() {
                games += 1;
                self.read(Game, change.code(), game.number, &game.record);
            }
        });
        // Under a server the files change as they are read, and can seem not to match.
        let flaw = replay.flaw.filter(|_| !Lock::is_taken(&source.path));
        if let Some(flaw @ (Flaw::Foreign | Flaw::Gap)) = flaw {
            self.note(flaw.to_string());
        }
        Ok(Report { rooms, games, flaw })
    }

    /// For a table whose rows have no checksum.
    fn read_rows<T>(
        &mut self,
        store: &Connection,
        table: &str,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<()> {
        let mut statement = store.prepare(&format!("SELECT * FROM {table}"))?;
        for row in statement.query_map([], fields)? {
            if let Err(why) = read(&row?) {
                self.note(format!("a row of the table {table}: {why}"));
            }
        }
        Ok(())
    }

    fn read_subscriptions_and_secrets(&mut self, store: &Connection) -> rusqlite::Result<()> {
        let mut statement = store.prepare("SELECT record FROM subscriptions")?;
        for record in statement.query_map([], |row| row.get::<_, Vec<u8>>(0))? {
            if let Err(why) = Subscription::decode(&record?) {
                self.note(format!("a subscription to notices: {why}"));
            }
        }
        let mut statement = store.prepare("SELECT value FROM secrets")?;
        for record in statement.query_map([], |row| row.get::<_, Vec<u8>>(0))? {
            if let Err(why) = unseal(&record?, u8::MAX) {
                self.note(format!("a row of the table secrets: {why}"));
            }
        }
        Ok(())
    }

    fn read_restrictions(&mut self, store: &Connection) -> rusqlite::Result<()> {
        const FAULTS: &str = "SELECT 'restrictions' FROM restrictions WHERE length(subject) <> 16
            UNION SELECT 'addresses' FROM addresses WHERE length(place) <> 16 OR length(address) <> 16
            UNION SELECT 'reported' FROM reported WHERE length(player) <> 16";
        for table in store.prepare(FAULTS)?.query_map([], |row| row.get::<_, String>(0))? {
            self.note(format!("a row of the table {} has a wrong length", table?));
        }
        Ok(())
    }

    /// Says how many rows it has.
    fn read_table(&mut self, store: &Connection, kind: Record) -> rusqlite::Result<u64> {
        let mut statement = store.prepare(kind.query())?;
        let (mut rows, mut count) = (statement.query([])?, 0);
        while let Some(row) = rows.next()? {
            self.read(kind, row.get(0)?, row.get(1)?, row.get_ref(2)?.as_bytes()?);
            count += 1;
        }
        Ok(count)
    }

    fn read(&mut self, kind: Record, key: i64, number: u32, record: &[u8]) {
        let Some(code) = code_of(key) else { return self.note(format!("{key} is no room's code")) };
        let (what, outcome) = match kind {
            Record::Room => ("room", decode_room(record).map(drop)),
            Record::Game => ("game # of room", decode_game(code, number, record).map(drop)),
            Record::Chat => ("the chat of room", Conversation::decode(record).map(drop)),
            Record::Event => ("event", Head::decode(record).map(drop)),
            Record::Entrant => ("entrant # of event", Entrant::decode(record).map(drop)),
            Record::Pairing => ("pairing # of event", Pairing::decode(record).map(drop)),
            Record::Report => ("a report of", Complaint::decode(record).map(drop)),
            Record::Reported => {
                let kept = Participant::decode(Place { code, number }, None, record);
                ("what a report keeps of", kept.map(drop))
            }
        };
        if let Err(why) = outcome {
            self.note(format!("{} {code}: {why}", what.replace('#', &number.to_string())));
        }
    }
}

impl Record {
    fn query(self) -> &'static str {
        match self {
            Self::Room => "SELECT code, 0, record FROM rooms",
            Self::Game => "SELECT room, number, record FROM games",
            Self::Chat => "SELECT room, 0, record FROM chats",
            Self::Event => "SELECT code, 0, record FROM events WHERE status <> 'deleted'",
            Self::Entrant => "SELECT event, number, record FROM entrants",
            Self::Pairing => "SELECT event, number, record FROM pairings",
            Self::Report => "SELECT code, 0, record FROM reports",
            Self::Reported => "SELECT code, place, record FROM reported",
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        let Self { rooms, games, flaw } = *self;
        write!(f, "{rooms} room{} and {games} finished game{}", plural(rooms), plural(games))?;
        flaw.map_or(Ok(()), |flaw| write!(f, "; but {flaw}"))
    }
}

impl From<Findings> for FileError {
    fn from(Findings { mut named, more }: Findings) -> Self {
        named.extend((more > 0).then(|| format!("and {more} more")));
        Self::Damaged(named.join("\n  "))
    }
}
