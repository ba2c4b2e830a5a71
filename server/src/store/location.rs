use std::fmt;
use std::path::PathBuf;

use super::postgres::Settings;

/// The value of `--store`.
pub(crate) enum Location {
    Memory,
    Sqlite(PathBuf),
    Postgres(Box<Settings>),
}

impl Location {
    /// Its errors never quote `value`, which may hold a password.
    pub(crate) fn parse(value: Option<&str>) -> Result<Self, String> {
        match value {
            None => dirs::data_local_dir()
                .map(|folder| Self::Sqlite(folder.join("connect4").join("connect4.db")))
                .ok_or("this user has no data directory: name a file with --store".into()),
            Some("memory") => Ok(Self::Memory),
            Some(url) if url.starts_with("postgres://") || url.starts_with("postgresql://") => {
                Settings::parse(url).map(Box::new).map(Self::Postgres)
            }
            Some(path) if path.is_empty() || path.contains("://") || path.contains("password=") => {
                Err("a store is a file's path, a postgres:// URL, or the word memory".into())
            }
            Some(path) => Ok(Self::Sqlite(path.into())),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Sqlite(path) => path.display().fmt(f),
            Self::Postgres(settings) => settings.fmt(f),
        }
    }
}
