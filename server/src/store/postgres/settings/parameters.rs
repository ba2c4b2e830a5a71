//! libpq's parameters. Each comes from the URL, else from the service file, else from a variable.

use std::collections::HashMap;
use std::env;
use std::path::PathBuf;
use std::str::FromStr;

use super::{files, url};

/// Every parameter of libpq 18, with its variable if it has one.
const KNOWN: &[(&str, Option<&str>)] = &[
    ("application_name", Some("PGAPPNAME")),
    ("channel_binding", Some("PGCHANNELBINDING")),
    ("connect_timeout", Some("PGCONNECT_TIMEOUT")),
    ("dbname", Some("PGDATABASE")),
    ("fallback_application_name", None),
    ("gssencmode", Some("PGGSSENCMODE")),
    ("host", Some("PGHOST")),
    ("hostaddr", Some("PGHOSTADDR")),
    ("keepalives", None),
    ("keepalives_count", None),
    ("keepalives_idle", None),
    ("keepalives_interval", None),
    ("load_balance_hosts", Some("PGLOADBALANCEHOSTS")),
    ("max_protocol_version", Some("PGMAXPROTOCOLVERSION")),
    ("min_protocol_version", Some("PGMINPROTOCOLVERSION")),
    ("options", Some("PGOPTIONS")),
    ("passfile", Some("PGPASSFILE")),
    ("password", Some("PGPASSWORD")),
    ("port", Some("PGPORT")),
    ("replication", None),
    ("requirepeer", Some("PGREQUIREPEER")),
    ("service", Some("PGSERVICE")),
    ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION")),
    ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION")),
    ("sslcert", Some("PGSSLCERT")),
    ("sslcertmode", Some("PGSSLCERTMODE")),
    ("sslcrl", Some("PGSSLCRL")),
    ("sslcrldir", Some("PGSSLCRLDIR")),
    ("sslkey", Some("PGSSLKEY")),
    ("sslmode", Some("PGSSLMODE")),
    ("sslnegotiation", Some("PGSSLNEGOTIATION")),
    ("sslrootcert", Some("PGSSLROOTCERT")),
    ("sslsni", Some("PGSSLSNI")),
    ("target_session_attrs", Some("PGTARGETSESSIONATTRS")),
    ("tcp_user_timeout", None),
    ("user", Some("PGUSER")),
];

/// These change nothing here: text is always UTF-8, servers no longer compress, and a login by
/// GSSAPI or an encrypted key is refused where it is met.
const IDLE: &[&str] =
    &["client_encoding", "gssdelegation", "gsslib", "krbsrvname", "sslcompression", "sslpassword"];

/// To pass over these would be to do less than was asked.
const UNSUPPORTED: &[(&str, Option<&str>)] = &[
    ("oauth_client_id", None),
    ("oauth_client_secret", None),
    ("oauth_issuer", None),
    ("oauth_scope", None),
    ("require_auth", Some("PGREQUIREAUTH")),
    ("scram_client_key", None),
    ("scram_server_key", None),
    ("sslkeylogfile", None),
];

/// Its errors name the parameter as the operator wrote it, and never quote a value.
pub(crate) struct Parameters(HashMap<String, (Vec<u8>, Source)>);

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Url,
    Service,
    Variable(&'static str),
}

impl Parameters {
    pub(super) fn gather(url: &str) -> Result<Self, String> {
        let given = url::split(url)?.into_iter().map(|(name, value)| (name, (value, Source::Url)));
        let mut all = Self(given.collect());

        all.add_variable("service", "PGSERVICE");
        if let Some(service) = all.text("service")? {
            let lines = files::service(service);
            for (name, value) in lines.map_err(|cause| all.refuse("service", &cause))? {
                all.0.entry(name).or_insert((value.into(), Source::Service));
            }
        }
        for &(name, variable) in KNOWN.iter().chain(UNSUPPORTED) {
            if let Some(variable) = variable {
                all.add_variable(name, variable);
            }
        }
        if env::var("PGREQUIRESSL").is_ok_and(|on| on.starts_with('1')) {
            let required = ("require".into(), Source::Variable("PGREQUIRESSL"));
            all.0.entry("sslmode".into()).or_insert(required);
        }

        for name in all.0.keys().map(String::as_str) {
            let is_in = |table: &[(&str, _)]| table.iter().any(|(listed, _)| *listed == name);
            if is_in(UNSUPPORTED) {
                if all.bytes(name).is_some() {
                    return Err(all.refuse(name, "is not supported"));
                }
            } else if !is_in(KNOWN) && !IDLE.contains(&name) {
                return Err(all.refuse(name, "is unknown"));
            }
        }
        Ok(all)
    }

    /// An empty value hides the variable, and then stands for the default.
    pub(super) fn bytes(&self, name: &str) -> Option<&[u8]> {
        self.0.get(name).map(|(value, _)| &value[..]).filter(|value| !value.is_empty())
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<&str>, String> {
        let text = self.bytes(name).map(str::from_utf8).transpose();
        text.map_err(|_| self.refuse(name, "is not UTF-8"))
    }

    /// The file that it names, or else `default` in the home folder.
    pub(crate) fn file(&self, name: &str, default: &str) -> Result<Option<PathBuf>, String> {
        Ok(self.text(name)?.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(default))))
    }

    /// Its items, which commas separate.
    pub(super) fn list(&self, name: &str) -> Result<Vec<&str>, String> {
        Ok(self.text(name)?.map(|text| text.split(',').collect()).unwrap_or_default())
    }

    /// A whole number above 0. Any other whole number stands for the default.
    pub(super) fn positive(&self, name: &str) -> Result<Option<u32>, String> {
        let number = self.text(name)?.map(|text| i32::from_str(text.trim())).transpose();
        let number = number.map_err(|_| self.refuse(name, "must be a whole number"))?;
        Ok(number.filter(|&number| number > 0).map(i32::unsigned_abs))
    }

    /// What its word stands for among `choices`.
    pub(crate) fn choice<T: Copy>(
        &self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, String> {
        let Some(word) = self.text(name)? else { return Ok(None) };
        let chosen = choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(word));
        chosen.map(|&(_, meaning)| Some(meaning)).ok_or_else(|| {
            let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
            self.refuse(name, &format!("supports only these values here: {}", words.join(", ")))
        })
    }

    /// Refuses any value but these, none of which changes what this server does.
    pub(crate) fn only(&self, name: &str, words: &[&str]) -> Result<(), String> {
        self.choice(name, &Vec::from_iter(words.iter().map(|&word| (word, ())))).map(drop)
    }

    pub(crate) fn is_in_url(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|(value, source)| *source == Source::Url && !value.is_empty())
    }

    pub(crate) fn refuse(&self, name: &str, cause: &str) -> String {
        let source = match self.0.get(name) {
            Some((_, Source::Service)) => " (from the service file)".into(),
            Some((_, Source::Variable(variable))) => format!(" (from {variable})"),
            Some((_, Source::Url)) | None => String::new(),
        };
        format!("the PostgreSQL parameter {name}{source} {cause}")
    }

    fn add_variable(&mut self, name: &str, variable: &'static str) {
        if let Some(value) = env::var_os(variable) {
            let value = (value.into_encoded_bytes(), Source::Variable(variable));
            self.0.entry(name.into()).or_insert(value);
        }
    }
}
