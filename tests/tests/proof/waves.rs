//! Waves of rooms come and go, and leave nothing behind in the process.

use connect4_tests::{Server, Socket, WIN, eventually};
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::{memory_mib, short_or_full};

#[tokio::test]
async fn memory_levels_off_and_gauges_and_files_return() {
    let (waves, rooms) = short_or_full((5, 300), (25, 5000));
    let server = Server::start(&[]);
    // The store opens some of its files with its first write.
    drop(open_room(&server, 2).await);
    let files_before = come_to_rest(&server, usize::MAX).await;
    let memory_before = memory_mib(&server, "VmRSS");
    println!("waves: at first {memory_before:.1} MiB and {files_before} files");

    let mut memory = Vec::new();
    for wave in 1..=waves {
        let opening = stream::iter(0..rooms).map(|index| open_room(&server, index));
        let sockets: Vec<Socket> = opening.buffer_unordered(64).concat().await;
        assert_eq!(server.metric("connect4_rooms").await, rooms as f64);
        assert_eq!(server.metric("connect4_sockets").await, sockets.len() as f64);
        let (open, during) = (sockets.len(), memory_mib(&server, "VmRSS"));
        drop(sockets);
        let files = come_to_rest(&server, files_before).await;
        let after = memory_mib(&server, "VmRSS");
        println!(
            "waves: {wave}: {during:.1} MiB with {rooms} rooms and {open} sockets, then {after:.1} MiB and {files} files"
        );
        memory.push(during);
    }
    assert_eq!(server.metric("connect4_stored_rooms").await, (1 + waves * rooms) as f64);
    // A wave that stayed would add as much as the first did. The store's cache may still grow.
    let (first_wave, after_two) = (memory[0] - memory_before, memory[waves - 1] - memory[1]);
    assert!(after_two < first_wave * 0.75, "from {memory_before} MiB: {memory:?}");
}

/// In turn: a room that is never joined, one left in mid-game, and one played to its end.
async fn open_room(server: &Server, index: usize) -> Vec<Socket> {
    let moves = match index % 3 {
        0 => return vec![server.enter(json!({"type": "create"})).await],
        1 => "445",
        _ => WIN,
    };
    let mut table = server.table(json!({})).await;
    table.play(moves).await;
    vec![table.host, table.guest]
}

/// Waits until no socket or room is left and at most `files` are open. Gives how many are.
async fn come_to_rest(server: &Server, files: usize) -> usize {
    for gauge in ["connect4_sockets", "connect4_rooms"] {
        eventually(&format!("{gauge} is 0"), async || server.metric(gauge).await == 0.0).await;
    }
    let open = || std::fs::read_dir(format!("/proc/{}/fd", server.pid())).unwrap().count();
    eventually(&format!("at most {files} files are open"), async || open() <= files).await;
    open()
}
