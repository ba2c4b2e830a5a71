//! libpq's service file and password file.
//!
//! tokio-postgres reads neither. `pg-client-config` passes over the TLS settings of a service, and
//! `postgres_secrets` cannot read a password with a `*` in it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The parameters of a service, from the first file that defines it.
pub(super) fn service(name: &str) -> Result<Vec<(String, String)>, String> {
    let own = env::var_os("PGSERVICEFILE").map(PathBuf::from);
    let own = own.or_else(|| Some(env::home_dir()?.join(".pg_service.conf")));
    let system = env::var_os("PGSYSCONFDIR").unwrap_or("/etc/postgresql-common".into());
    let files: Vec<_> =
        own.into_iter().chain([Path::new(&system).join("pg_service.conf")]).collect();

    let heading = format!("[{name}]");
    for file in &files {
        let text = match fs::read_to_string(file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            text => text.map_err(|error| format!("needs {}: {error}", file.display()))?,
        };
        let lines = text.lines().map(str::trim);
        let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
        if lines.any(|line| line.starts_with(&heading)) {
            let section = lines.take_while(|line| !line.starts_with('['));
            return section
                .map(|line| line.split_once('=').map(|(name, value)| (name.into(), value.into())))
                .collect::<Option<_>>()
                .ok_or_else(|| format!("has a line that is not NAME=VALUE in {}", file.display()));
        }
    }
    let files: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
    Err(format!("is not defined in {}", files.join(" or ")))
}

/// Reads a file that must be its owner's alone. If that is root, its group may read it too, so
/// that a service can be given one.
pub(super) fn read_secret(file: &Path) -> io::Result<Vec<u8>> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let found = fs::metadata(file)?;
        if found.mode() & if found.uid() == 0 { 0o037 } else { 0o077 } != 0 {
            return Err(io::Error::other("others can reach it: chmod it to 600"));
        }
    }
    fs::read(file)
}

/// The password on the first line that fits this host, port, database and user.
pub(super) fn password(file: &Path, login: [&str; 4]) -> Option<String> {
    let warn = |error: &io::Error| tracing::warn!(?file, %error, "the passfile is not used");
    let text = file.exists().then(|| read_secret(file))?.inspect_err(warn).ok()?;
    let text = String::from_utf8_lossy(&text);
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.find_map(|line| {
        let mut rest = line;
        for wanted in login {
            let any = rest.starts_with("*:");
            let (field, after) = first_field(rest);
            rest = after.filter(|_| any || field == wanted)?;
        }
        Some(first_field(rest).0)
    })
}

/// The text up to the first colon that no backslash escapes, and what follows that colon.
fn first_field(line: &str) -> (String, Option<&str>) {
    let (mut field, mut characters) = (String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => return (field, Some(characters.as_str())),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    (field, None)
}
