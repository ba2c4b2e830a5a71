//! The operator's answers as lines with tabs between their fields. No name or text holds a control character.

use connect4_protocol::{
    AdminStatus, ChatLine, Findings, Found, FoundInEvent, FoundListing, Report, Restriction,
    Restrictions, Writings,
};

pub(super) fn status(status: &AdminStatus) -> String {
    let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
    let health = if status.healthy { "healthy" } else { "the store is not answering" };
    let rows = [
        ("version", Some(status.version.clone())),
        ("health", Some(health.into())),
        ("online", Some(status.online.to_string())),
        ("rooms", Some(status.rooms.to_string())),
        ("reports", status.reports.map(|it| it.to_string())),
        ("store", status.store_bytes.map(megabytes)),
        ("free", status.free_bytes.map(megabytes)),
    ];
    let lines = rows.into_iter().filter_map(|(name, value)| Some(format!("{name}\t{}", value?)));
    Vec::from_iter(lines).join("\n")
}

pub(super) fn reports(reports: &[Report]) -> String {
    let report = |Report { id, made_at, text, kept }: &Report| {
        format!("report {id}\t{made_at}\t{text}\n{}", writings(kept))
    };
    or_else(Vec::from_iter(reports.iter().map(report)).join("\n\n"), "no report waits")
}

pub(super) fn writings(all: &Writings) -> String {
    let mut lines = Vec::from_iter(all.room.map(|code| format!("room {code}")));
    let name = all.name.as_deref().unwrap_or_default();
    lines.extend(all.event.map(|code| format!("event {code}\t{name}")));
    lines.extend(all.players.iter().map(|it| {
        format!("  {} (seat {})\t{}", if it.host { "host" } else { "guest" }, it.seat, it.name)
    }));
    lines.extend(all.entrants.iter().map(|it| format!("  entrant {}\t{}", it.entrant, it.name)));
    lines.extend(all.lines.iter().map(said));
    lines.join("\n")
}

pub(super) fn restrictions(Restrictions { restrictions }: Restrictions) -> String {
    let line = |Restriction { id, code, name, until, address_until, new_keys }| {
        let address = match address_until {
            Some(until) => format!("address until {until}, new keys: {new_keys}"),
            None => "no address".into(),
        };
        format!("{id}\t{code}\t{}\tuntil {until}\t{address}", name.as_deref().unwrap_or("-"))
    };
    or_else(Vec::from_iter(restrictions.into_iter().map(line)).join("\n"), "nobody is restricted")
}

pub(super) fn findings(Findings { rooms, events, listings, more }: Findings) -> String {
    let mut all = Vec::new();
    for Found { room, players, lines } in rooms {
        all.push(format!("{room}\t{}", Vec::from_iter(players.into_iter().flatten()).join("\t")));
        all.extend(lines.iter().map(said));
    }
    all.extend(events.into_iter().map(|FoundInEvent { event, entrant, name }| match entrant {
        Some(entrant) => format!("{event}\tentrant {entrant}\t{name}"),
        None => format!("{event}\tevent\t{name}"),
    }));
    let listing = |FoundListing { player, name }| format!("{player}\tleaderboards\t{name}");
    all.extend(listings.into_iter().map(listing));
    all.extend(more.then(|| "there are more; try a longer text".into()));
    or_else(all.join("\n"), "no name or line has that text")
}

/// It has no tab, so that `cut -s` gives each code once.
fn said(ChatLine { seat, text, .. }: &ChatLine) -> String {
    format!("  seat {} said: {}", seat.map_or(0, u8::from), text.as_str())
}

fn or_else(list: String, if_empty: &str) -> String {
    if list.is_empty() { if_empty.into() } else { list }
}
