//! The folder of daily backups. Files that have other names are never touched.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

const NAME: &str = "connect4-daily-%Y%m%d-%H%M%S.db";
/// A clock that is corrected by this little was not wrong.
const LEEWAY: SignedDuration = SignedDuration::from_hours(1);

pub(super) struct Folder(PathBuf);

pub(super) struct Backup {
    /// It is dated in the future. Taken for the newest, it would put off all others, and never go.
    pub(super) is_misdated: bool,
    pub(super) date: Timestamp,
    path: PathBuf,
}

impl Folder {
    pub(super) fn at(path: &Path) -> Self {
        Self(std::path::absolute(path).unwrap_or_else(|_| path.into()))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn backup_of(&self, date: Timestamp) -> PathBuf {
        self.0.join(date.strftime(NAME).to_string())
    }

    pub(super) fn partial(&self) -> PathBuf {
        self.0.join("connect4-daily.partial")
    }

    pub(super) fn damaged(&self) -> PathBuf {
        self.0.join("connect4-daily.damaged")
    }

    /// Makes it, and writes a file there. That also clears away a copy that was cut short.
    pub(super) fn prepare(&self) -> io::Result<Vec<Backup>> {
        fs::create_dir_all(&self.0)?;
        fs::write(self.partial(), [])?;
        fs::remove_file(self.partial())?;
        self.backups(Timestamp::now())
    }

    /// From the first that is to be deleted to the last.
    pub(super) fn backups(&self, now: Timestamp) -> io::Result<Vec<Backup>> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut backups = Vec::new();
        for entry in entries {
            let path = entry?.path();
            backups.extend(date_of(&path).map(|date| Backup {
                is_misdated: date.duration_since(now) > LEEWAY,
                date,
                path,
            }));
        }
        backups.sort_by_key(|backup| (!backup.is_misdated, backup.date));
        Ok(backups)
    }

    /// Gives the earliest date among those that stay.
    pub(super) fn keep_newest(&self, count: usize, now: Timestamp) -> io::Result<Timestamp> {
        let backups = self.backups(now)?;
        let (going, staying) = backups.split_at(backups.len().saturating_sub(count));
        going.iter().try_for_each(|backup| fs::remove_file(&backup.path))?;
        Ok(staying.iter().map(|backup| backup.date).min().unwrap_or(now))
    }
}

/// The earlier of its name's date and its file's. Copying a file renews only the second.
fn date_of(path: &Path) -> Option<Timestamp> {
    let named = DateTime::strptime(NAME, path.file_name()?.to_str()?).ok()?;
    let written = fs::metadata(path).ok()?.modified().ok()?.try_into().ok()?;
    Some(Offset::UTC.to_timestamp(named).ok()?.min(written))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backup_from_the_future_is_not_the_newest_and_is_the_first_to_go() {
        let place = tempfile::tempdir().unwrap();
        let folder = Folder::at(place.path());
        let [old, now, ahead] = ["2001-01-01", "2001-01-02", "2011-01-01"]
            .map(|day| format!("{day}T00:00Z").parse::<Timestamp>().unwrap());
        for date in [old, now, ahead] {
            fs::write(folder.backup_of(date), []).unwrap();
        }
        let dates = || Vec::from_iter(folder.backups(now).unwrap().iter().map(|it| it.date));
        assert_eq!(dates(), [ahead, old, now]);
        assert_eq!(folder.keep_newest(2, now).unwrap(), old);
        assert_eq!(dates(), [old, now]);
    }
}
