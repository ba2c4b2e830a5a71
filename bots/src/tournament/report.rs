//! The outcome of a tournament, in the shape of its JSON.

use connect4_bots_client::wire;
use connect4_bots_common::format::plural;
use connect4_protocol::Rules;
use serde::Serialize;

use super::entries::Field;
use super::options::Options;
use super::rating::{self, Meeting};
use super::results::{Pairing, Record, Results};
use crate::contest::{Count, Need, Played, Side, Tally};

#[derive(Serialize)]
pub(super) struct Report {
    /// By rank.
    pub(super) engines: Vec<Row>,
    pub(super) matches: Vec<Match>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    strays: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Rules>,
    seed: u64,
    pub(super) interrupted: bool,
    /// What was played, in sentences.
    #[serde(skip)]
    pub(super) summary: Vec<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Row {
    pub(super) engine: String,
    pub(super) rank: usize,
    pub(super) points: u32,
    pub(super) elo: Option<f64>,
    pub(super) elo_error: Option<f64>,
    pub(super) forfeits: usize,
    pub(super) won: u32,
    pub(super) tied: u32,
    pub(super) lost: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) out: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    needs_empty_board: Option<Need>,
    /// Each is the rest of a sentence that begins with the entry, with any of its output below.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) notes: Vec<String>,
    /// Its place among the entries.
    #[serde(skip)]
    pub(super) entry: usize,
}

#[derive(Serialize)]
pub(super) struct Match {
    pub(super) a: String,
    pub(super) b: String,
    #[serde(flatten)]
    pub(super) tally: Tally,
    #[serde(skip_serializing_if = "is_zero")]
    pub(super) repeats: usize,
    /// Whether one of the two is out, and so has lost every game unplayed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) walkover: bool,
    /// Those that count, with their numbers in the match.
    #[serde(skip)]
    pub(super) games: Vec<(usize, Played)>,
    #[serde(skip)]
    pairing: Pairing,
}

impl Report {
    pub(super) fn new(
        options: &Options,
        field: Field,
        mut results: Results,
        (misleads, interrupted): (bool, bool),
    ) -> Self {
        let Field { entries, strays, .. } = field;
        let mut engines = Vec::from_iter(
            entries
                .into_iter()
                .enumerate()
                .map(|(entry, it)| Row::new(entry, it.name, &results.records[entry], misleads)),
        );
        let pairings = (0..engines.len()).flat_map(|a| (a + 1..engines.len()).map(move |b| [a, b]));
        let matches = Vec::from_iter(pairings.map(|pairing| {
            let games = results.games.remove(&pairing).unwrap_or_default();
            Match::new(pairing.map(|entry| &engines[entry]), games, options.games)
        }));
        let meetings =
            matches.iter().map(|it| Meeting { entries: it.pairing, pairs: it.tally.pairs });
        let ratings = rating::fit(engines.len(), &Vec::from_iter(meetings));
        for (row, rating) in engines.iter_mut().zip(ratings) {
            let is_misled = misleads && row.needs_empty_board.is_some();
            row.elo = rating.map(|it| rounded(it.elo));
            row.elo_error = rating.filter(|_| !is_misled).map(|it| rounded(it.error));
            row.add_up(&matches);
        }
        rank(&mut engines);
        let summary = summary(options, &engines, &matches, interrupted);
        let (rules, seed) = (wire::rules(options.terms.rules()), options.terms.seed);
        Self { engines, matches, strays, rules, seed, interrupted, summary }
    }

    /// The match between two entries, and which side the first has in it.
    pub(super) fn between(&self, own: &Row, other: &Row) -> Option<(&Match, Side)> {
        let pairing = [own.entry.min(other.entry), own.entry.max(other.entry)];
        let found =
            &self.matches[self.matches.binary_search_by_key(&pairing, |it| it.pairing).ok()?];
        Some((found, found.side_of(own.entry)?))
    }

    pub(super) fn strays_text(&self) -> Option<String> {
        let strays = self.strays.join(", ");
        (!strays.is_empty())
            .then(|| format!("These are not agents, and were passed over: {strays}"))
    }
}

impl Row {
    fn new(entry: usize, engine: String, record: &Record, misleads: bool) -> Self {
        let (out, needs_empty_board) = (record.fault.is_some(), record.need);
        let note = match &record.fault {
            Some(fault) => Some(format!("is out. It {fault}")),
            None => record.need.map(|need| need.explain(misleads)),
        };
        Self {
            engine,
            entry,
            out,
            needs_empty_board,
            notes: Vec::from_iter(note),
            ..Self::default()
        }
    }

    /// Its Elo and the error of that.
    pub(super) fn elo_text(&self) -> [String; 2] {
        let none = if self.out { "out" } else { "" };
        let elo = self.elo.map_or(none.into(), |elo| format!("{:+}", elo.round() as i32));
        [elo, self.elo_error.map(|error| format!("{error:.0}")).unwrap_or_default()]
    }

    fn add_up(&mut self, matches: &[Match]) {
        let mut first_forfeit = None;
        for (found, side) in matches.iter().filter_map(|it| Some((it, it.side_of(self.entry)?))) {
            let [won, tied, lost] = found.results_of(side);
            (self.won, self.tied, self.lost) = (self.won + won, self.tied + tied, self.lost + lost);
            for (_, played) in &found.games {
                if let Some((_, failure)) = played.forfeited_by().filter(|it| it.0 == side) {
                    self.forfeits += 1;
                    first_forfeit.get_or_insert((played.moves, failure));
                }
            }
        }
        self.points = 2 * self.won + self.tied;
        if self.out {
            self.forfeits = self.lost as usize;
        } else if let Some((moves, failure)) = first_forfeit {
            let games = plural(self.forfeits as u64, "game");
            self.notes.push(format!("forfeited {games}. Given \"{moves}\", it {failure}"));
        }
    }
}

impl Match {
    fn new(
        [a, b]: [&Row; 2],
        played: impl IntoIterator<Item = (usize, Played)>,
        length: usize,
    ) -> Self {
        let (mut count, walkover) = (Count::default(), a.out || b.out);
        let games = played.into_iter().filter(|(_, played)| !walkover && count.add(played));
        let games = games.map(|(index, played)| (index + 1, played)).collect();
        let Count { mut tally, repeats, .. } = count;
        match (a.out, b.out) {
            (false, true) => tally.won = length as u32,
            (true, false) => tally.lost = length as u32,
            _ => {}
        }
        let pairing = [a.entry, b.entry];
        Self { a: a.engine.clone(), b: b.engine.clone(), tally, repeats, walkover, games, pairing }
    }

    /// Won, tied and lost.
    pub(super) fn results_of(&self, side: Side) -> [u32; 3] {
        let Tally { won, tied, lost, .. } = self.tally;
        if side == Side::A { [won, tied, lost] } else { [lost, tied, won] }
    }

    /// Its share of the points, if a game was played.
    pub(super) fn percent_of(&self, side: Side) -> Option<u32> {
        let [won, tied, lost] = self.results_of(side).map(f64::from);
        let share = (won + tied / 2.0) / (won + tied + lost);
        (!self.games.is_empty()).then(|| (100.0 * share).round() as u32)
    }

    fn side_of(&self, entry: usize) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.pairing[side as usize] == entry)
    }
}

/// By Elo, since matches with repeated games have fewer points to give. Equals share a rank.
fn rank(rows: &mut [Row]) {
    let worth = |row: &Row| (!row.out, row.elo.map(|elo| (elo * 10.0).round() as i64));
    rows.sort_by_key(|row| std::cmp::Reverse(worth(row)));
    for place in 0..rows.len() {
        let first = rows.partition_point(|row| worth(row) > worth(&rows[place]));
        rows[place].rank = first + 1;
    }
}

fn summary(options: &Options, rows: &[Row], matches: &[Match], interrupted: bool) -> Vec<String> {
    let repeats: usize = matches.iter().map(|it| it.repeats).sum();
    let games = matches.iter().map(|it| it.games.len()).sum::<usize>() + repeats;
    let mut lines = vec![format!(
        "{} entries played {} on {}, in matches of {}.",
        rows.len(),
        plural(games as u64, "game"),
        options.terms.rules(),
        options.games
    )];
    lines.extend(interrupted.then(|| "It was interrupted, so this is not the final table.".into()));
    lines.extend((repeats > 0).then(|| {
        format!(
            "A game that is repeated counts once, which leaves out {}. So ranks go by Elo, and not by points.",
            plural(repeats as u64, "game")
        )
    }));
    if rows.iter().any(|row| row.out) {
        lines.push(
            "An entry that is out loses all its games, and is no part of anyone's Elo.".into(),
        );
    }
    lines
}

/// To a tenth, and never −0.
fn rounded(elo: f64) -> f64 {
    (elo * 10.0).round() / 10.0 + 0.0
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
