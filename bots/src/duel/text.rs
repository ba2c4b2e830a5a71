//! A match's report for people.

use connect4_bots_common::format::plural;

use super::report::{Blunder, Conduct, Coverage, Openings, Report};
use crate::contest::{Hypotheses, Hypothesis, Side, Sprt, Tally};

/// With fewer pairs than this, their spread says too little for the error to be trusted.
const FEWEST_PAIRS: u32 = 10;
const TOO_ALIKE: &str = "These are too few different games to tell.";

pub(super) fn render(report: &Report) -> String {
    let Tally { won, tied, lost, pairs } = report.tally;
    let cut_short = if report.interrupted { ", until it was interrupted" } else { "" };
    let mut lines =
        vec![format!("A        {}", report.a.engine), format!("B        {}", report.b.engine)];
    lines.extend(report.rules.map(|rules| format!("Rules    {rules}")));
    lines.extend(report.openings.as_ref().filter(|it| it.discs > 0).map(openings));
    for (side, Conduct { note, .. }) in [(Side::A, &report.a), (Side::B, &report.b)] {
        lines.extend(note.as_ref().map(|note| format!("Note     {side:?} {note}")));
    }
    let games = won + tied + lost;
    lines.push(format!("Games    {games}{cut_short}: A won {won}, tied {tied} and lost {lost}"));
    lines.extend(report.repeats.map(|repeats| {
        format!("Repeats  {repeats} more were the same games again, and each counts once")
    }));
    lines.extend([
        format!("Pairs    {pairs:?} with 0, ½, 1, 1½ and 2 points for A"),
        format!(
            "Elo      {}",
            if report.misleads { "unknown".into() } else { report.tally.elo_text() }
        ),
    ]);
    if let Some(Sprt { hypotheses: Hypotheses { elo0, elo1 }, model, llr, bound, .. }) = report.sprt
    {
        let ratio = format!("the log-likelihood ratio is {llr:.2}, of ±{bound:.2}");
        lines.push(format!("SPRT     {elo0} against {elo1} {model} Elo: {ratio}"));
    }
    lines.push(format!("Verdict  {}", verdict(report)));
    for (side, played) in [(Side::A, &report.a), (Side::B, &report.b)] {
        lines.extend(conduct(side, played));
    }
    lines.join("\n") + "\n"
}

fn openings(&Openings { discs, drawn, estimated, decided }: &Openings) -> String {
    let kinds = [
        (drawn, "drawn with best play"),
        (estimated, "chosen by an estimate, and not solved"),
        (decided, "won for one side with best play"),
    ];
    let kinds = kinds.iter().filter(|kind| kind.0 > 0).map(|(count, is)| format!("{count} {is}"));
    format!("Openings {discs} discs each: {}", Vec::from_iter(kinds).join("; "))
}

fn verdict(report: &Report) -> String {
    if report.misleads {
        return "None, since an agent was shown what Kaggle never shows.".into();
    }
    for (side, played) in [(Side::A, &report.a), (Side::B, &report.b)] {
        if played.forfeits == report.games.len() && played.forfeits > 0 {
            return format!("{side:?} failed in every game, so this says nothing of its strength.");
        }
    }
    if report.a.forfeits + report.b.forfeits == report.games.len() && report.a.forfeits > 0 {
        return "An engine failed in every game, so this says nothing of their strength.".into();
    }
    let are_few = report.tally.pairs.iter().sum::<u32>() < FEWEST_PAIRS;
    if let Some(Sprt { hypotheses: Hypotheses { elo0, elo1 }, accepted, .. }) = report.sprt {
        return match accepted {
            Some(Hypothesis::Elo1) => format!("Passed: A's lead is more than {elo0} Elo."),
            Some(Hypothesis::Elo0) => format!("Failed: A's lead is less than {elo1} Elo."),
            None if are_few && report.repeats.is_some() => TOO_ALIKE.into(),
            None => "The test needs more --games.".into(),
        };
    }
    let verdict = match report.tally.score_interval() {
        _ if are_few && report.repeats.is_some() => TOO_ALIKE,
        _ if are_few => "These are too few games to tell.",
        [low, _] if low > 0.5 => "A is stronger, with 95% confidence.",
        [_, high] if high < 0.5 => "B is stronger, with 95% confidence.",
        _ => "Neither is clearly stronger.",
    };
    verdict.into()
}

fn conduct(side: Side, conduct: &Conduct) -> Vec<String> {
    let mut lines = Vec::new();
    if conduct.forfeits > 0 {
        let games = plural(conduct.forfeits as u64, "game");
        lines.push(format!("{side:?} lost {games} by a crash, an overrun or an illegal answer."));
    }
    if let Some(review) = &conduct.review {
        let (wins, draws) =
            (plural(review.thrown_wins as u64, "win"), plural(review.thrown_draws as u64, "draw"));
        let heading = if review.worst.is_empty() { "" } else { " The worst:" };
        let covered = review.coverage.as_ref().map(|Coverage { moves, moves_judged }| {
            format!(
                " The solver could judge {moves_judged} of its {moves} moves, from the end back."
            )
        });
        let covered = covered.unwrap_or_default();
        lines.push(format!(
            "{side:?} threw away {wins} and {draws} in the first {}.{covered}{heading}",
            plural(review.games as u64, "game")
        ));
        for Blunder { game, ply, column, pop, from, to, link } in &review.worst {
            let number = ply + 1;
            let deed = match column {
                Some(column) if *pop => format!("popping column {column}"),
                Some(column) => format!("column {column}"),
                None => "calling the tie".into(),
            };
            lines.push(format!("  Game {game}, move {number}: {deed} turned a {from} into a {to}"));
            lines.push(format!("    {link}"));
        }
    }
    if !lines.is_empty() {
        lines.insert(0, String::new());
    }
    lines
}
