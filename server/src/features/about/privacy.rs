//! The privacy notice of a site that has none of its own.
//! It must agree with docs/reference/personal-data.md.

use crate::domain::room::Policy;

/// What the flags in force mean for people's data.
pub(crate) struct Practices {
    pub(crate) policy: Policy,
    pub(crate) is_in_memory: bool,
    /// 0 is for ever.
    pub(crate) keep_games_days: u16,
    pub(crate) sends_notices: bool,
    pub(crate) is_moderated: bool,
    pub(crate) daily_backups: Option<u16>,
}

/// In Markdown.
pub(super) fn notice(practices: &Practices) -> String {
    let Practices {
        policy,
        is_in_memory,
        keep_games_days,
        sends_notices,
        is_moderated,
        daily_backups,
    } = *practices;
    let name =
        if policy.generates_names { "name that you are given" } else { "name that you type" };
    let how_long = match keep_games_days {
        0 => "with no time limit".into(),
        days => format!("for {}", count(days, "day")),
    };
    let kept = [
        Some(format!("**Games.** The {name}, your moves, results and ratings, and the events that you enter or run. They are kept {how_long}. Anyone who has the link to a game or an event can see it, and public games are listed. You are on a leaderboard only if you choose to be.")),
        policy.has_chat.then(|| "**Chat.** The last 50 lines by a room's players, until the room expires: a week after its last use, or 90 days for a game with no clock or with days for a move. What spectators say is not kept.".into()),
        Some("**A key.** Your browser makes one up, so that your games are yours. It keeps it, with your settings, in its storage and in a cookie that lasts 400 days. This server keeps only a hash of it, and whom you have blocked.".into()),
        sends_notices.then(|| "**Notices,** if you turn them on. This server keeps your browser's address at its maker's push service, and sends encrypted notices through that service.".into()),
        Some("**Reports.** If someone reports a room or an event, its names and the players' lines are kept for up to 30 days.".into()),
        Some("**Your IP address** is held in memory for a while, to limit abuse. This server does not log it.".into()),
        is_moderated.then(|| "**Moderation.** Whoever runs this site can read names and chat, and restrict a player for up to a year. For that, a hash of your IP address is kept for a day, or for a week after a report or a restriction.".into()),
    ];
    let kept: String = kept.into_iter().flatten().map(|it| format!("- {it}\n")).collect();
    let afterwards = match daily_backups {
        _ if is_in_memory => "All of it is also lost whenever this server stops.".into(),
        Some(kept) => format!(
            "A backup is made each day, so what you erase stays in backups for up to {} more, not counting any on which none can be made. For as long, a note of the erasure is kept, so that restoring a backup does not undo it.",
            count(kept, "day")
        ),
        None => "What you erase may stay in backups, if whoever runs this site makes any.".into(),
    };
    format!(
        "# Privacy\n\n\
        This site has no accounts, no advertising and no tracking, and its pages load nothing from other sites.\n\n\
        ## What is kept\n\n{kept}\n\
        ## Seeing and erasing it\n\n\
        [Your page](/me) lists your games, lets you download them, and has **Erase me**. That deletes your name, chat and ratings at once. \
        The moves stay under the name Guest, since they are your opponent's too. {afterwards}\n"
    )
}

fn count(number: u16, unit: &str) -> String {
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}
