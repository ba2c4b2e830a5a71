//! The bytes of SQLite's files: under load, in a backup and after an upgrade.

use std::path::Path;
use std::time::Duration;

use connect4_tests::{Disk, TIE, run};
use futures_util::future::join_all;

use super::*;
use crate::events::Event;
use crate::fixture;
use crate::slips::files_in;

/// The files of a folder that hold one of these texts, or the bytes that it spells in hex.
pub(super) fn that_have(folder: &Path, secrets: &[&str]) -> Vec<String> {
    let from_hex = |text: &str| Some(u128::from_str_radix(text, 16).ok()?.to_be_bytes().to_vec());
    let forms = |text: &&str| [text.as_bytes().to_vec()].into_iter().chain(from_hex(text));
    let needles = Vec::from_iter(secrets.iter().flat_map(forms));
    let has = |bytes: &[u8], needle: &[u8]| {
        bytes.windows(needle.len()).any(|it| it[0] == needle[0] && it == needle)
    };
    let mut files = files_in(folder);
    files.retain(|_, bytes| needles.iter().any(|needle| has(bytes, needle)));
    files.into_keys().collect()
}

#[tokio::test]
async fn names_leave_the_files_of_a_busy_server_and_are_in_no_later_backup() {
    const GAMES: usize = 100;
    let mut server = Server::start(&[]);
    let key = |number: usize| format!("the-secret-key-of-player-{number}");
    let is_leaving = |number: &usize| number.is_multiple_of(5);
    let begin = async |number: usize| {
        let name = if is_leaving(&number) { RARE } else { "Ada" };
        let mut table = game((&server, &key(number), name), (&server, BO, "Bo")).await;
        table.host.act(json!({"type": "chat", "text": name.repeat(1 + number % 20)})).await;
        table.play(&TIE[..number % 7]).await;
    };
    join_all((0..GAMES).map(begin)).await;
    server.restart();

    let stay_busy = |_| async {
        let mut table = game((&server, CY, "Cy"), (&server, BO, "Bo")).await;
        loop {
            table.host.act(json!({"type": "resign"})).await;
            me(&server, BO, "/games?limit=5").await;
            table.restart().await;
        }
    };
    let (store, copies) = (server.store_path(), tempfile::tempdir().unwrap());
    let erase_and_search = async {
        for number in (0..GAMES).filter(is_leaving) {
            assert_eq!(
                server.call("DELETE", "/api/me", &key(number), Value::Null).await.status,
                204
            );
        }
        let [from, to] =
            [&store, &copies.path().join("copy.db")].map(|it| it.display().to_string());
        let back_up = move || run(&["backup", &to, "--store", &from]).status.success();
        assert!(tokio::task::spawn_blocking(back_up).await.unwrap());
        assert_eq!(that_have(copies.path(), &[RARE]), [""; 0]);
        assert_eq!(that_have(copies.path(), &["AdaAda"]), ["copy.db"]);
        let is_clean = async || {
            let folder = store.parent().unwrap().to_owned();
            let search = tokio::task::spawn_blocking(move || that_have(&folder, &[RARE]));
            search.await.unwrap().is_empty()
        };
        eventually("no file has the name", is_clean).await;
    };
    tokio::select! {
        _ = join_all((0..8).map(stay_busy)) => {}
        () = erase_and_search => {}
    }
}

/// There a commit comes during every checkpoint, so SQLite never starts its log over by itself.
#[tokio::test]
async fn a_name_leaves_the_log_on_a_slow_disk_that_is_never_at_rest() {
    let disk = Disk::with_syncs_of(Duration::from_millis(60));
    let server = disk.serve(&[]);
    // Each of these is a commit of SQLite's own.
    let stay_busy = |_| async {
        loop {
            Event::create(&server, json!({})).await;
        }
    };
    let erase_and_search = async {
        game((&server, KEY, RARE), (&server, BO, "Bo")).await;
        assert_eq!(server.call("DELETE", "/api/me", KEY, Value::Null).await.status, 204);
        let store = disk.path(Disk::MAIN);
        let is_clean = async || that_have(store.parent().unwrap(), &[RARE]).is_empty();
        eventually("no file has the name", is_clean).await;
    };
    tokio::select! {
        _ = join_all((0..2).map(stay_busy)) => {}
        () = erase_and_search => {}
    }
}

#[test]
fn an_upgrade_clears_what_an_earlier_release_left_in_free_space() {
    let folder = tempfile::tempdir().unwrap();
    let store = fixture::unpack(folder.path());
    let litter = format!(
        "CREATE TABLE litter AS SELECT '{RARE}' || replace(hex(zeroblob(50000)), '0000000000', '{RARE}');
         DROP TABLE litter"
    );
    rusqlite::Connection::open(&store).unwrap().execute_batch(&litter).unwrap();
    assert_eq!(that_have(folder.path(), &[RARE]), ["store.db"]);
    let _server = Server::start(&["--store", &store]);
    assert_eq!(that_have(folder.path(), &[RARE]), [""; 0]);
}
