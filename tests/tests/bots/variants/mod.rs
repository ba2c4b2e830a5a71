//! Every command on other boards, in PopOut and with fair starts.

mod duel;
mod load;
mod play;
mod solve;

use connect4_protocol::{Ending, Game, Rules, Size};
use connect4_tests::Server;
use serde_json::{Value, json};

use super::tool::Tool;

/// These fill a 4 × 4 board. Seat 1 is then to move, and its only pop loses.
const FULL: &str = "1334434113421222";

/// A PopOut game on 7 × 6 that is a tie by its length.
fn longest_game() -> Game {
    let (start, mut rng) = (Game::new(Rules::on(Size::CLASSIC, true)), fastrand::Rng::with_seed(1));
    let mut game = start;
    while !game.is_over() {
        let next = game.board().legal_moves().filter_map(|chosen| {
            let mut next = game;
            next.play(chosen).unwrap();
            matches!(next.ending(), None | Some(Ending::Length)).then_some(next)
        });
        game = rng.choice(Vec::from_iter(next)).unwrap_or(start);
    }
    game
}

fn whole(columns: u8, rows: u8, pop_out: bool, start: &str) -> Value {
    json!({"columns": columns, "rows": rows, "pop_out": pop_out, "start": start})
}

#[tokio::test]
async fn rules_that_do_not_exist_are_refused_by_every_command() {
    let (server, mut refusals) = (Server::start(&["--store", "memory"]), Vec::new());
    for command in ["solve", "match easy easy", "play", "load"] {
        refusals.push((format!("{command} --board 10x7"), "4 to 9 columns, not 10"));
        refusals.push((format!("{command} --board 7x3"), "4 to 9 rows, not 3"));
        refusals.push((format!("{command} --board 9"), "columns and then its rows, such as 9x7"));
    }
    for command in ["play", "load"] {
        refusals.push((format!("{command} --start balanced --pop-out"), "needs the 7x6 board"));
        refusals.push((format!("{command} --start pie"), "empty, swap, balanced"));
    }
    for (line, words) in refusals {
        let url = (!line.starts_with("solve")).then(|| format!("--url {}", server.ws_url()));
        let url = url.unwrap_or_default();
        let outcome = Tool::start(&format!("{line} {url}")).finish().await;
        assert!(outcome.status == Some(2) && outcome.err.contains(words), "{line}: {outcome:?}");
    }
}
