use connect4_tests::Server;
use serde_json::{Value, json};

use crate::bots::solve::solve_with;

#[tokio::test]
async fn other_rules_are_solved_exactly_and_the_output_is_valid_input() {
    for (flags, typed, scores) in [
        ("--board 5x4", "-", "- 0\n"),
        // The second player wins, with the last disc.
        ("--board 6x4", "-", "- -1\n"),
        // Seat 1 wins with the fourth of its 32 discs.
        ("--board 9x7", "9, 9, 8, 8, 7, 7", "998877 29\n"),
        ("--board 9x7 --zero-based", "887766", "887766 29\n"),
        // Seat 1 wins with its next move, and seat 2 cannot stop two threats.
        (
            "--pop-out --memory 1",
            "1 7 a g 4 4 5 5 6 6\n17ag44556",
            "17ag445566 200\n17ag44556 -200\n",
        ),
        ("--pop-out --memory 1", "12ab12ab", "12ab12ab 0\n"),
    ] {
        for input in [typed, scores] {
            let outcome = solve_with(&Vec::from_iter(flags.split(' ')), input).await;
            assert_eq!((outcome.status, &*outcome.out), (Some(0), scores), "{}", outcome.err);
        }
    }
}

#[tokio::test]
async fn moves_that_do_not_fit_are_told_the_flag_that_they_need() {
    for (flags, input, words) in [
        ("--board 5x4", "16", "'6', not a column from 1 to 5; for a wider board, give --board"),
        ("--board 5x4", "11111", "move 5 is illegal: column 1 is full"),
        ("--board 7x6", "44d", "move 3 is illegal: 'd' is a pop, which needs --pop-out"),
        ("--pop-out", "45e", "'e' pops column 5, where the mover has no disc at the bottom"),
        ("--pop-out", "45h", "'h', not a column from 1 to 7 or a pop from a to g"),
        ("--pop-out", "games", "put # before a heading"),
        ("--board 9x7", "08\n", "has a column 0, and no line has a 9"),
    ] {
        let outcome = solve_with(&Vec::from_iter(flags.split(' ')), input).await;
        assert_eq!((outcome.status, &*outcome.out), (Some(1), ""));
        assert!(outcome.err.contains(words), "{outcome:?}");
    }
}

#[tokio::test]
async fn a_position_that_takes_too_long_costs_only_its_own_line() {
    let flags = ["--board", "9x9", "--memory", "1", "--max-time", "200ms"];
    let outcome = solve_with(&flags, "5\n998877").await;
    assert_eq!(
        (outcome.status, &*outcome.out, &*outcome.err),
        (Some(1), "998877 38\n", "line 1: not solved within --max-time\n")
    );
}

#[tokio::test]
async fn a_row_of_an_export_is_solved_only_by_its_own_rules() {
    let (server, key) = (Server::start(&[]), "k".repeat(22));
    for rules in [json!({"pop_out": true}), json!({"columns": 9, "rows": 7}), json!({})] {
        let mut table = server.table(json!({"rules": rules})).await;
        let seats = json!({"seats": [table.host.joined]});
        assert_eq!(server.call("POST", "/api/me/seats", &key, seats).await.status, 200);
        table.guest.act(json!({"type": "rename", "name": "#1, \"B;o\""})).await;
        table.play("445566").await;
        table.host.act(json!({"type": "resign"})).await;
    }
    let export = server.call("GET", "/api/me/games.csv", &key, Value::Null).await;
    let resaved =
        "Moves;Board;Pop out\n4 4 5 5 6 6;7x6;FALSE\n\"445566\";9X7;FALSE\n445566;7x6;TRUE\n;;";
    for file in [export.text(), resaved] {
        let outcome = solve_with(&[], file).await;
        assert_eq!((outcome.status, &*outcome.out), (Some(1), "445566 18\n"));
        let refusals = "line 3: this game is 9 × 7, not 7 × 6. It needs --board 9x7\n\
            line 4: this game is 7 × 6 PopOut, not 7 × 6. It needs --board 7x6 --pop-out\n";
        assert_eq!(outcome.err, refusals);
        assert_eq!(solve_with(&["--board", "9x7"], file).await.out, "445566 29\n");
        assert_eq!(solve_with(&["--pop-out"], file).await.out, "445566 200\n");
    }
}

#[tokio::test]
async fn a_row_whose_rules_are_in_doubt_is_never_solved_in_silence() {
    let header = "moves,board,pop_out";
    for (file, words) in [
        (format!("{header}\n445566,,false"), "line 2: `board` is \"\""),
        (format!("{header}\n445566,7x6,WAHR"), "line 2: `pop_out` is \"WAHR\", not true or false"),
        (format!("{header}\n445566,7x6"), "line 2: it has 2 cells, and the header 3"),
        (format!("{header}\n44,55,7x6,false"), "line 2: it has 4 cells, and the header 3"),
        (format!("# {header}\n445566,9x7,false"), "line 2: move 7 is '9'"),
    ] {
        let outcome = solve_with(&[], &file).await;
        assert!(outcome.out.is_empty() && outcome.err.starts_with(words), "{outcome:?}");
    }
    let older = solve_with(&[], "room,moves\nk7m2xq9d,4 4 5 5 6 6").await;
    let note =
        "line 1: there is no column `board` or `pop_out`, so the games are taken for 7 × 6\n";
    assert_eq!((older.status, &*older.out, &*older.err), (Some(0), "445566 18\n", note));
}
