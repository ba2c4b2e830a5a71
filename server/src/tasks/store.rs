//! `connect4 backup` and `connect4 copy-store`.

use std::path::Path;

use crate::store::sqlite::{self, OwnedFile};
use crate::store::{Location, postgres};

/// Both outcomes are sentences for the person at the terminal.
pub(crate) fn back_up(store: Option<&str>, copy: &Path) -> Result<String, String> {
    let Location::Sqlite(path) = Location::parse(store)? else {
        return Err("backup is for SQLite stores; for PostgreSQL use pg_dump".into());
    };
    let source = path.display();
    sqlite::back_up(&path, copy).map_err(|error| format!("cannot back up {source}: {error}"))?;
    Ok(format!("copied {source} to {}", copy.display()))
}

pub(crate) async fn copy_store(from: &str, to: &str) -> Result<String, String> {
    let (Location::Sqlite(path), Location::Postgres(target)) =
        (Location::parse(Some(from))?, Location::parse(Some(to))?)
    else {
        return Err("copy-store takes a SQLite file and then a postgres:// URL".into());
    };
    let source = path.display();
    let fail = |cause: String| format!("cannot copy {source} to {target}: {cause}");
    // Opening would create a missing file. Its lock keeps a server from playing on meanwhile.
    path.metadata().map_err(|error| fail(error.to_string()))?;
    let file = OwnedFile::open(&path).map_err(|error| fail(error.to_string()))?;
    let (rooms, games) =
        postgres::import(&file, &target).await.map_err(|error| fail(error.to_string()))?;
    Ok(format!("copied {rooms} rooms and {games} games from {source} to {target}"))
}
