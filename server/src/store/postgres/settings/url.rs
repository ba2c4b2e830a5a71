//! Splits a `postgres://` URL into parameters, at the places where libpq splits it.
//!
//! tokio-postgres's own splitter refuses `sslrootcert` and `verify-full`, fills in a port before
//! `PGPORT` can, and takes an `@` anywhere in the query for the end of the login.

use percent_encoding::percent_decode_str;

/// The parameters in order, so that a later one replaces an earlier one of the same name.
pub(super) fn split(url: &str) -> Result<Vec<(String, String)>, String> {
    let (_scheme, rest) = url.split_once("://").unwrap_or_default();
    let with_login = rest.split_once('@').filter(|(login, _)| !login.contains('/'));
    let (login, rest) = with_login.unwrap_or(("", rest));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (servers, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    // Either is the usual sign of a password that has spilled over. Saying more would show it.
    if rest.contains('@') || ports.contains(|it: char| !it.is_ascii_digit() && it != ',') {
        return Err(invalid("it has a stray `@`, or a port that is no number"));
    }

    let names = ["user", "password", "host", "port", "dbname"];
    let mut pairs =
        Vec::from_iter(names.into_iter().zip([user, password, &hosts, &ports, database]));
    pairs.retain(|(_, value)| !value.is_empty());
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let pair = if pair == "ssl=true" { "sslmode=require" } else { pair };
        pairs.push(pair.split_once('=').ok_or_else(|| invalid("a parameter has no `=`"))?);
    }
    let decode =
        |text| percent_decode_str(text).decode_utf8().map_err(|_| invalid("it is not UTF-8"));
    pairs
        .into_iter()
        .map(|(name, value)| Ok((decode(name)?.into(), decode(value)?.into())))
        .collect()
}

/// An IPv6 address is in brackets, since it has colons of its own.
fn host_and_port(server: &str) -> (&str, &str) {
    match server.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, port)) => (address, port.trim_start_matches(':')),
        None => server.split_once(':').unwrap_or((server, "")),
    }
}

fn invalid(cause: &str) -> String {
    format!(
        "the PostgreSQL URL is not valid, since {cause}: expected \
         postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded"
    )
}
