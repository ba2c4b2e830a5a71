//! The check that each result has moved both of its ratings exactly once.

use std::collections::{BTreeMap, BTreeSet};

use connect4_tests::Server;
use serde_json::{Value, json};

use crate::players::me;

const NEWCOMER: i64 = 1500;

/// A room's code, and the number of a game in it.
pub(crate) type GameId = (String, u64);

/// `keys` are those of everyone who has played, one for each, and `rated` all games that count.
pub(crate) async fn audit(server: &Server, keys: &[String], rated: &BTreeSet<GameId>) {
    audit_after_merges(read(server, keys).await, rated, |_, _| false);
}

/// Each key with its games and its ratings.
pub(crate) async fn read(server: &Server, keys: &[String]) -> Vec<(String, Vec<Value>, Value)> {
    let mut players = Vec::new();
    for key in keys {
        let games = history(server, key).await;
        players.push((key.clone(), games, me(server, key, "/ratings").await["ratings"].take()));
    }
    players
}

/// `was_merged` gets a key and one of its ratings, and says whether games ended as a merge moved it.
pub(crate) fn audit_after_merges(
    players: Vec<(String, Vec<Value>, Value)>,
    rated: &BTreeSet<GameId>,
    was_merged: impl Fn(&str, &Value) -> bool,
) {
    let mut moved = Vec::new();
    for (key, games, ratings) in &players {
        let mut steps_by_board = BTreeMap::<String, Vec<[i64; 2]>>::new();
        for game in games {
            let seat = game["seat"].as_u64().unwrap();
            let own = &game["ratings"][seat as usize - 1];
            let Some((after, change)) = own["rating"].as_i64().zip(own["change"].as_i64()) else {
                continue;
            };
            if let Some(winner) = game["result"]["winner"].as_u64() {
                let gain = if winner == seat { change } else { -change };
                assert!(gain >= 0, "a rating moved against the result of {game}");
            }
            steps_by_board.entry(board_of(game)).or_default().push([after - change, after]);
            let id = (game["room"].as_str().unwrap().to_owned(), game["game"].as_u64().unwrap());
            moved.push((id, seat));
        }
        for rating in ratings.as_array().unwrap() {
            let board = json!([rating["board"], rating["pop_out"] == true]).to_string();
            let steps = steps_by_board.remove(&board).unwrap_or_default();
            assert_eq!(rating["games"], steps.len(), "{key} has other games: {steps:?}");
            let check = if was_merged(key, rating) { check_sum } else { check_steps };
            check(key, rating["rating"].as_i64().unwrap(), &steps);
        }
        assert!(steps_by_board.is_empty(), "{key} has lost a rating: {steps_by_board:?}");
    }
    let due = rated.iter().flat_map(|id| [1, 2].map(|seat| (id.clone(), seat)));
    let (due, count, moved) = (BTreeSet::from_iter(due), moved.len(), BTreeSet::from_iter(moved));
    let odd = Vec::from_iter(due.symmetric_difference(&moved));
    assert!(odd.is_empty() && count == due.len(), "these seats were not rated once: {odd:?}");
}

/// Games end in any order, but each must begin from the rating that exactly one other has left.
fn check_steps(key: &str, now: i64, steps: &[[i64; 2]]) {
    let mut ends = [(0, now), (1, NEWCOMER)]
        .map(|(side, end)| Vec::from_iter(steps.iter().map(|step| step[side]).chain([end])));
    ends.iter_mut().for_each(|it| it.sort_unstable());
    assert_eq!(ends[0], ends[1], "the games of {key} do not lead to {now}: {steps:?}");
}

/// During a merge two games may begin from one rating. Their changes are then added up, and rounded.
fn check_sum(key: &str, now: i64, steps: &[[i64; 2]]) {
    let sum = NEWCOMER + steps.iter().map(|[before, after]| after - before).sum::<i64>();
    assert!(now.abs_diff(sum) <= 1, "the games of {key} do not add up to {now}: {steps:?}");
}

fn board_of(game: &Value) -> String {
    let rules = &game["rules"];
    let (columns, rows) = (rules["columns"].as_u64(), rules["rows"].as_u64());
    let size = format!("{}x{}", columns.unwrap_or(7), rows.unwrap_or(6));
    json!([size, rules["pop_out"] == true]).to_string()
}

async fn history(server: &Server, key: &str) -> Vec<Value> {
    let (mut games, mut next) = (Vec::new(), Some(String::new()));
    while let Some(before) = next {
        let page = me(server, key, &format!("/games?limit=200&before={before}")).await;
        games.extend(page["games"].as_array().unwrap().iter().cloned());
        next = page["next"].as_str().map(String::from);
    }
    games
}
