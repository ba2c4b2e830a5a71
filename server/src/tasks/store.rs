//! `connect4 backup`, `check`, `restore` and `copy-store`. Every outcome is a sentence for the
//! person at the terminal.

use std::path::{Path, PathBuf};

use crate::store::sqlite::upkeep::{self, Migrated};
use crate::store::{Location, postgres};

pub(crate) fn back_up(store: Option<&str>, copy: &Path) -> Result<String, String> {
    let path = file_of(store, "backup", "pg_dump")?;
    let store = path.display();
    let report = upkeep::back_up(&path, copy);
    let report = report.map_err(|error| format!("cannot back up {store}: {error}"))?;
    Ok(format!("copied {store} to {}: {report}", copy.display()))
}

pub(crate) fn check(store: Option<&str>) -> Result<String, String> {
    let path = file_of(store, "check", "pg_amcheck")?;
    let store = path.display();
    let report = upkeep::check(&path).map_err(|error| format!("{store}: {error}"))?;
    Ok(format!("{store} is whole: {report}"))
}

pub(crate) fn restore(store: Option<&str>, copy: &Path) -> Result<String, String> {
    let path = file_of(store, "restore", "pg_restore")?;
    let store = path.display();
    let outcome = upkeep::restore(copy, &path);
    let (report, apart) = outcome.map_err(|error| format!("cannot restore {store}: {error}"))?;
    let apart = apart.map(|it| format!("\nthe store that was there is now {}", it.display()));
    Ok(format!("restored {store} from {}: {report}{}", copy.display(), apart.unwrap_or_default()))
}

fn file_of(store: Option<&str>, task: &str, for_postgres: &str) -> Result<PathBuf, String> {
    match Location::parse(store)? {
        Location::Sqlite(path) => Ok(path),
        _ => Err(format!("{task} is for SQLite stores; for PostgreSQL use {for_postgres}")),
    }
}

pub(crate) async fn copy_store(from: &str, to: &str) -> Result<String, String> {
    let (Location::Sqlite(path), Location::Postgres(target)) =
        (Location::parse(Some(from))?, Location::parse(Some(to))?)
    else {
        return Err("copy-store takes a SQLite file and then a postgres:// URL".into());
    };
    let source = path.display();
    let fail = |cause: String| format!("cannot copy {source} to {target}: {cause}");
    let file = Migrated::of(&path).map_err(|error| fail(error.to_string()))?;
    let (rooms, games) =
        postgres::import(&file, &target).await.map_err(|error| fail(error.to_string()))?;
    Ok(format!("copied {rooms} rooms and {games} games from {source} to {target}"))
}
