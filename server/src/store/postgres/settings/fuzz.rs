//! The fuzz target for PostgreSQL's URLs, service file and password file. It connects to nothing.

use std::io::Write;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::files;
use super::parameters::Parameters;

/// `PGSERVICEFILE` is to name it too.
const FILE: &str = "postgres";

/// Reads the text as each of the three, and then as a password, which must reach the driver whole.
pub(crate) fn settings(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    write(&text);
    let _ = Parameters::gather(&text).and_then(|it| it.for_the_driver());
    let _ = Parameters::gather("postgres://?service=db").and_then(|it| it.for_the_driver());
    let from_file = || files::password(Path::new(FILE), ["db", "5432", "games", "ada"]);
    from_file();

    let Some(password) = text.lines().next().filter(|it| !it.is_empty() && !it.ends_with('\r'))
    else {
        return;
    };
    let url =
        format!("postgres://ada:{}@db/games", utf8_percent_encode(password, NON_ALPHANUMERIC));
    let driver = Parameters::gather(&url).and_then(|it| it.for_the_driver());
    assert_eq!(driver.expect("the URL is valid").get_password(), Some(password.as_bytes()));
    write(&format!("db:*:games:ada:{}\n", password.replace('\\', r"\\").replace(':', r"\:")));
    assert_eq!(from_file().as_deref(), Some(password));
}

fn write(text: &str) {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.create(true).write(true).truncate(true).open(FILE);
    file.and_then(|mut file| file.write_all(text.as_bytes())).expect("the folder is writable");
}
