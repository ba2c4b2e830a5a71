use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub(crate) enum FileError {
    #[error("it is locked by another connect4 process; stop that one, or choose another --store")]
    Locked,
    #[error("it is not a connect4 store")]
    Foreign,
    #[error("it is from a newer connect4 (schema {version}, and this one knows {known})")]
    Newer { version: u32, known: u32 },
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error(
        "it is damaged in a part that the upgrade must change ({0}), so it is not upgraded and \
         the earlier release still opens it; restore a backup, or save what can be read as \
         docs/reference/stores.md shows under Upgrading"
    )]
    TooDamagedToUpgrade(rusqlite::Error),
    #[error("a server started on it meanwhile; try again")]
    Changed,
    #[error("it was restored, and has erasures to repeat; start a server on it once")]
    ErasuresToRepeat,
    #[error("its disk has less than twice the store's size free; make room, or lower --backups")]
    NoRoomToCopy,
    #[error("{0} already exists")]
    Exists(PathBuf),
    #[error("another backup is writing {0}")]
    BeingWritten(PathBuf),
    #[error("{0}: {1}")]
    About(PathBuf, Box<FileError>),
    #[error("cannot draw a random number: {0}")]
    Random(#[from] getrandom::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

impl FileError {
    pub(crate) fn is_interruption(&self) -> bool {
        let interrupted = Some(rusqlite::ErrorCode::OperationInterrupted);
        matches!(self, Self::Sqlite(error) if error.sqlite_error_code() == interrupted)
    }

    /// For an error that is about another file than the store.
    pub(crate) fn about<E: Into<Self>>(path: impl Into<PathBuf>) -> impl FnOnce(E) -> Self {
        |error| Self::About(path.into(), Box::new(error.into()))
    }
}
