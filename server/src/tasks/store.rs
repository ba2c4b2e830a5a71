//! `connect4 backup`, `check`, `restore` and `copy-store`. Every outcome is a sentence for the
//! person at the terminal.

use std::error::Error;
use std::path::{Path, PathBuf};

use crate::store::sqlite::upkeep::{self, Fresh, Migrated, Restored};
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

pub(crate) fn restore(
    store: Option<&str>,
    copy: &Path,
    backups: Option<&Path>,
) -> Result<String, String> {
    let path = file_of(store, "restore", "pg_restore")?;
    let store = path.display();
    let outcome = upkeep::restore(copy, &path, backups);
    let Restored { report, date, apart, erasures, are_all_erasures } =
        outcome.map_err(|error| format!("cannot restore {store}: {error}"))?;
    let mut lines = vec![format!("restored {store} from {}: {report}", copy.display())];
    lines.push(format!("it is as it was at {}", date.strftime("%Y-%m-%d %H:%M:%S UTC")));
    if erasures > 0 {
        lines.push(format!(
            "the server will repeat the erasures since then ({erasures}) as it starts"
        ));
    } else if are_all_erasures {
        lines.push("the list of erasures has none since then".into());
    }
    if !are_all_erasures {
        let warning = "no list of erasures beside the copy reaches back that far, so any \
                       unlisted player, key or room that was erased since then is back";
        lines.push(warning.into());
    }
    lines.extend(apart.map(|it| format!("the store that was there is now {}", it.display())));
    Ok(lines.join("\n"))
}

fn file_of(store: Option<&str>, task: &str, for_postgres: &str) -> Result<PathBuf, String> {
    match Location::parse(store)? {
        Location::Sqlite(path) => Ok(path),
        _ => Err(format!("{task} is for SQLite stores; for PostgreSQL use {for_postgres}")),
    }
}

pub(crate) async fn copy_store(from: &str, to: &str) -> Result<String, String> {
    let (from, to) = (Location::parse(Some(from))?, Location::parse(Some(to))?);
    let (rooms, games) =
        copy(&from, &to).await.map_err(|cause| format!("cannot copy {from} to {to}: {cause}"))?;
    Ok(format!("copied {rooms} rooms and {games} games from {from} to {to}"))
}

async fn copy(from: &Location, to: &Location) -> Result<(u64, u64), Box<dyn Error>> {
    Ok(match (from, to) {
        (Location::Sqlite(file), Location::Postgres(database)) => {
            postgres::import(&Migrated::of(file)?, database).await?
        }
        (Location::Postgres(database), Location::Sqlite(file)) => {
            postgres::export(database, Fresh::at(file)?).await?
        }
        _ => return Err("one must be a SQLite file, and the other a postgres:// URL".into()),
    })
}
