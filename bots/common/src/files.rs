//! The files that a command's reports go to.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Finds out now, and not after an hour's run. It leaves no file behind, and changes none.
pub fn check_writable(path: &Path) -> Result<(), String> {
    let tried = match File::create_new(path) {
        Ok(_) => fs::remove_file(path),
        Err(_) if path.exists() => File::options().append(true).open(path).map(drop),
        Err(error) => Err(error),
    };
    tried.map_err(|error| unwritable(path, &error))
}

/// Writes a report, if a file has been named for it.
pub fn save(path: Option<&Path>, content: impl FnOnce() -> String) -> Result<(), String> {
    path.map_or(Ok(()), |path| fs::write(path, content()).map_err(|error| unwritable(path, &error)))
}

fn unwritable(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}
