//! A disk whose syncs are slow makes batches larger, and costs no player any time.

use std::time::{Duration, Instant};

use connect4_tests::{Disk, Server, TIE, WIN, on_one_core};
use futures_util::future::join_all;

use crate::endings::clock;
use crate::proof::short_or_full;

const SD_CARD: Duration = Duration::from_millis(10);

#[tokio::test]
async fn five_hundred_games_play_on_an_sd_card_and_share_its_syncs() {
    let moves = short_or_full(WIN, TIE);
    let disk = Disk::with_syncs_of(SD_CARD);
    // The first tables answer no ping while the others are being laid.
    let mut server = disk.serve(&["--stall-timeout-s", "600"]);
    let mut tables = Vec::new();
    for _ in 0..10 {
        tables.extend(join_all((0..50).map(|_| server.table(clock(600)))).await);
    }
    let (batches_before, began) = (batches(&server).await, Instant::now());
    let ends = join_all(tables.iter_mut().map(|table| table.play(moves))).await;
    let (batches, took) = (batches(&server).await - batches_before, began.elapsed());
    assert!(ends.iter().all(|state| state["status"] == "over"));
    println!("500 games made {} moves in {took:?}, with {batches} syncs", 500 * moves.len());
    assert!(batches < 500 * moves.len() / 2, "{batches}");

    disk.cut_power(&mut server);
    let server = disk.serve(&[]);
    for table in tables {
        let game = server.get(&format!("/api/rooms/{}/games/1", table.room)).await;
        assert_eq!(game.json()["moves"], moves);
    }
}

async fn batches(server: &Server) -> usize {
    let metrics = server.get("/metrics").await.text().to_owned();
    let count = metrics.lines().find_map(|it| it.strip_prefix("connect4_commit_seconds_count "));
    count.unwrap().parse().unwrap()
}

/// Each turn lasts a sync and the player's own time. Only the latter may be charged, so the bound
/// holds however slow the machine is.
#[tokio::test]
async fn no_clock_is_charged_for_a_sync() {
    for (sync, wrap) in
        [(SD_CARD, std::convert::identity as fn(_) -> _), (5 * SD_CARD, on_one_core)]
    {
        let disk = Disk::with_syncs_of(sync);
        let server = disk.serve_from(wrap(disk.command()), &["--max-lag-ms", "0"]);
        let mut table = server.table(clock(600)).await;
        table.play(&TIE[..1]).await;
        let began = Instant::now();
        let (turns, end) = (20, table.play(&TIE[1..22]).await);
        let took = began.elapsed();
        let left = (0..2).map(|seat| end["clock"]["remaining_ms"][seat].as_u64().unwrap());
        let charged = Duration::from_millis(1_200_000 - left.sum::<u64>());
        println!(
            "{turns} turns with syncs of {sync:?} took {took:?}, and were charged {charged:?}"
        );
        // The last state shows the turn that has just begun, whose sync is given back at its end.
        assert!(
            charged + turns * sync <= took + Duration::from_millis(2),
            "{charged:?} of {took:?}"
        );
    }
}
