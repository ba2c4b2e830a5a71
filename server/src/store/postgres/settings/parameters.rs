//! libpq's parameters. Each comes from the URL, else from the service file, else from a variable.

use std::collections::BTreeMap;
use std::env::{self, VarError};
use std::path::PathBuf;

use tokio_postgres::Config;

use super::{files, url};

/// Those that are not supported are here too, since to pass over one is to do less than was asked.
const WITH_VARIABLES: &str = "application_name channel_binding connect_timeout dbname gssencmode
    host hostaddr min_protocol_version options passfile password port require_auth requirepeer
    requiressl ssl_max_protocol_version ssl_min_protocol_version sslcert sslcertmode sslcrl
    sslcrldir sslkey sslmode sslnegotiation sslrootcert sslsni target_session_attrs user";

/// Each parameter's value, and its source unless that is the URL. Errors never quote a value.
pub(super) struct Parameters(BTreeMap<String, (String, Option<String>)>);

impl Parameters {
    pub(super) fn gather(url: &str) -> Result<Self, String> {
        let in_url = url::split(url)?.into_iter().map(|(name, value)| (name, (value, None)));
        let mut all = Self(in_url.collect());
        all.add_variable("service")?;
        if let Some(service) = all.get("service") {
            let lines = files::service(service).map_err(|cause| all.refuse("service", &cause))?;
            for (name, value) in lines {
                all.0.entry(name).or_insert((value, Some("the service file".into())));
            }
        }
        WITH_VARIABLES.split_whitespace().try_for_each(|name| all.add_variable(name))?;
        // An empty value hides the variable, and then stands for the default.
        all.0.retain(|_, (value, _)| !value.is_empty());
        Ok(all)
    }

    /// Has tokio-postgres read whatever this module's users do not, and refuse what it cannot.
    pub(super) fn for_the_driver(&self) -> Result<Config, String> {
        // The system would wait two hours before its first keepalive.
        let mut pairs = String::from("application_name=connect4 keepalives_idle=10");
        for (name, (value, _)) in &self.0 {
            let known_as = match (name.as_str(), value.as_str()) {
                ("host" | "port" | "service" | "passfile" | "target_session_attrs", _)
                | ("sslmode" | "sslrootcert" | "sslcrl" | "sslcrldir" | "sslcert" | "sslkey", _)
                | ("gssencmode", "disable" | "prefer") => continue,
                ("requiressl", _) => return Err(self.refuse(name, "is obsolete: use sslmode")),
                ("keepalives_count", _) => "keepalives_retries",
                _ => name,
            };
            let pair = format!(" {known_as}='{}'", value.replace('\\', r"\\").replace('\'', r"\'"));
            // With a space in it, a name could be read as one of those above, and be lost.
            if name.contains(char::is_whitespace) || pair.parse::<Config>().is_err() {
                return Err(self.refuse(name, "is not supported as given: correct or remove it"));
            }
            pairs += &pair;
        }
        pairs.parse().map_err(|error: tokio_postgres::Error| error.to_string())
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|(value, _)| value.as_str()).filter(|value| !value.is_empty())
    }

    /// The file that it names, or else `default` in the home folder.
    pub(super) fn file(&self, name: &str, default: &str) -> PathBuf {
        let at_home = || Some(env::home_dir()?.join(default));
        self.get(name).map(PathBuf::from).or_else(at_home).unwrap_or_default()
    }

    pub(super) fn is_in_url(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|(_, source)| source.is_none())
    }

    pub(super) fn refuse(&self, name: &str, cause: &str) -> String {
        let source = self.0.get(name).and_then(|(_, source)| source.as_ref());
        let source = source.map(|source| format!(" (from {source})")).unwrap_or_default();
        format!("the PostgreSQL parameter {name}{source} {cause}")
    }

    fn add_variable(&mut self, name: &str) -> Result<(), String> {
        let variable = match name {
            "application_name" => "PGAPPNAME".into(),
            "connect_timeout" => "PGCONNECT_TIMEOUT".into(),
            "dbname" => "PGDATABASE".into(),
            _ => format!("PG{}", name.replace('_', "").to_uppercase()),
        };
        match env::var(&variable) {
            Ok(value) => _ = self.0.entry(name.into()).or_insert((value, Some(variable))),
            Err(VarError::NotPresent) => {}
            Err(VarError::NotUnicode(_)) => return Err(format!("{variable} is not UTF-8")),
        }
        Ok(())
    }
}
