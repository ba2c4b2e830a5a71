//! Splits a `postgres://` URL into parameters, at the places where libpq splits it.

use percent_encoding::percent_decode_str;

/// The parameters in order, so that a later one replaces an earlier one of the same name.
pub(super) fn split(url: &str) -> Result<Vec<(String, Vec<u8>)>, String> {
    let (_scheme, rest) = url.split_once("://").ok_or_else(|| invalid("it has no scheme"))?;
    let (login, rest) = match rest.split_once('@') {
        Some((login, rest)) if !login.contains('/') => (login, rest),
        _ => ("", rest),
    };
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (servers, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) =
        servers.split(',').map(host_and_port).collect::<Result<_, _>>()?;
    let (hosts, ports) = (hosts.join(","), ports.join(","));

    let names = ["user", "password", "host", "port", "dbname"];
    let mut parameters: Vec<_> =
        names.into_iter().zip([user, password, &hosts, &ports, database]).collect();
    parameters.retain(|(_, value)| !value.is_empty());
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        let parameter = parameter.split_once('=');
        parameters.push(match parameter.ok_or_else(|| invalid("a parameter has no `=`"))? {
            ("ssl", "true") => ("sslmode", "require"),
            ("requiressl", on) => {
                ("sslmode", if on.starts_with('1') { "require" } else { "prefer" })
            }
            // tokio-postgres's name for it, which this server has always taken.
            ("keepalives_retries", count) => ("keepalives_count", count),
            parameter => parameter,
        });
    }
    let decode = |(name, value)| {
        (percent_decode_str(name).decode_utf8_lossy().into(), percent_decode_str(value).collect())
    };
    Ok(parameters.into_iter().map(decode).collect())
}

fn host_and_port(server: &str) -> Result<(&str, &str), String> {
    let (host, port) = match server.strip_prefix('[').map(|rest| rest.split_once(']')) {
        None => server.split_once(':').unwrap_or((server, "")),
        Some(Some((host, ""))) => (host, ""),
        Some(Some((host, rest))) if rest.starts_with(':') => (host, &rest[1..]),
        Some(_) => return Err(invalid("an IPv6 host is written [::1] or [::1]:5432")),
    };
    // Either is the usual sign of a password that has spilled over. Saying more would show it.
    if host.contains('@') {
        return Err(invalid("the host has an `@`"));
    }
    if !port.is_empty() && percent_decode_str(port).decode_utf8_lossy().parse::<u16>().is_err() {
        return Err(invalid("the port is not a number up to 65535"));
    }
    Ok((host, port))
}

fn invalid(cause: &str) -> String {
    format!(
        "the PostgreSQL URL is not valid, since {cause}: expected \
         postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded"
    )
}
