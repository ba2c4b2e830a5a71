//! `--backup-to` keeps checked copies, and a restore from one brings no erased player back.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use connect4_tests::{Server, WIN, eventually, run};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::events::Event;
use crate::players::{device, game, me};
use crate::slips::{files_in, moves_in};

const AGE: &str = "connect4_backup_age_seconds";
const ADMIN: &str = "the-secret-of-the-operator";
const HOUR: u64 = 3600;

/// A store, and a folder for its backups.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn serve(&self, more: &[&str]) -> Server {
        let (store, folder) = (self.path("data/store.db"), self.path("backups"));
        Server::start(&[&["--store", &store, "--backup-to", &folder], more].concat())
    }

    async fn serve_until_backed_up(&self, more: &[&str]) -> Server {
        let server = self.serve(more);
        eventually("it has backed up", async || server.log().contains("backed up to")).await;
        server
    }

    /// The oldest comes first.
    fn backups(&self) -> Vec<PathBuf> {
        let folder = PathBuf::from(self.path("backups"));
        let names = files_in(&folder).into_keys();
        let daily = names.filter(|it| it.starts_with("connect4-daily-") && it.ends_with(".db"));
        daily.map(|name| folder.join(name)).collect()
    }

    /// Gives the newest backup the name of a day long ago.
    fn backdate(&self, day: u32) -> PathBuf {
        let name =
            PathBuf::from(self.path(&format!("backups/connect4-daily-202001{day:02}-000000.db")));
        fs::rename(self.backups().last().unwrap(), &name).unwrap();
        name
    }

    fn restore(&self, copy: &Path) -> String {
        said(&["restore", copy.to_str().unwrap(), "--store", &self.path("data/store.db")]).unwrap()
    }

    fn store_holds(&self, text: &str) -> bool {
        let files = files_in(self.path("data").as_ref());
        files.values().any(|bytes| bytes.windows(text.len()).any(|it| it == text.as_bytes()))
    }
}

fn said(arguments: &[&str]) -> Result<String, String> {
    let output = run(arguments);
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() { Ok(said) } else { Err(said) }
}

fn age(file: &Path, hours: u64) {
    let date = SystemTime::now() - Duration::from_secs(hours * HOUR);
    File::open(file).unwrap().set_modified(date).unwrap();
}

#[tokio::test]
async fn a_copy_is_made_when_the_newest_is_a_day_old_and_only_ours_are_deleted() {
    let site = Site::new();
    let mut server = site.serve_until_backed_up(&[]).await;
    assert!(server.metric(AGE).await < HOUR as f64);
    let mut table = server.table(json!({})).await;
    table.play("44").await;
    server.kill();

    age(&site.backups()[0], 23);
    let mut server = site.serve(&[]);
    assert!((23.0..24.0).contains(&(server.metric(AGE).await / HOUR as f64)));
    server.stop();
    assert_eq!(site.backups().len(), 1);

    let others =
        ["backups/connect4-20190101-000000.db", "backups/notes.txt"].map(|it| site.path(it));
    others.iter().for_each(|file| fs::write(file, "mine").unwrap());
    let mut old = Vec::new();
    for day in [1, 2] {
        old.push(site.backdate(day));
        site.serve_until_backed_up(&["--backups", "2"]).await.stop();
    }
    let kept = site.backups();
    assert_eq!((kept.len(), &kept[0]), (2, &old[1]));
    assert!(others.iter().all(|file| Path::new(file).exists()));

    fs::remove_dir_all(site.path("data")).unwrap();
    let flags = ["--store", &site.path("data/store.db"), "--backup-to", &site.path("backups")];
    assert!(said(&flags).unwrap_err().contains("has backups. Bring one back"));
    assert!(!Path::new(flags[1]).exists());
    let restored = site.restore(&kept[1]);
    assert!(restored.contains("none since then") && !restored.contains("is back"), "{restored}");
    assert_eq!(moves_in(&site.serve(&[]), &table.room).await, "44");
}

#[tokio::test]
async fn a_damaged_store_pushes_out_no_good_backup_and_its_age_goes_on() {
    let site = Site::new();
    let mut server = site.serve_until_backed_up(&[]).await;
    server.table(json!({})).await.play(WIN).await;
    server.stop();
    let good = site.backdate(1);
    let spoil = "UPDATE games SET record = CAST(record || 'x' AS BLOB)";
    rusqlite::Connection::open(site.path("data/store.db")).unwrap().execute(spoil, []).unwrap();

    let server = site.serve(&["--backups", "1"]);
    eventually("it has tried", async || server.log().contains("cannot back up")).await;
    assert!(server.log().contains("a stored record is damaged"), "{}", server.log());
    assert_eq!(site.backups(), [good]);
    assert!(Path::new(&site.path("backups/connect4-daily.damaged")).exists());
    assert!(server.metric(AGE).await > (365 * 24 * HOUR) as f64);
    assert_eq!(server.table(json!({})).await.play("4").await["moves"], "4");
}

#[tokio::test]
async fn whoever_was_erased_since_a_backup_stays_erased_when_it_is_restored() {
    let [ada, phone, bo] = ["ada", "phone", "bo"].map(|it| format!("the-long-secret-key-of-{it}"));
    let site = Site::new();
    let mut server = site.serve_until_backed_up(&[]).await;
    for key in [&ada, &phone] {
        game((&server, key, "Quillonette"), (&server, &bo, "Bo")).await.play(WIN).await;
    }
    let rude = server.enter(json!({"type": "create", "name": "Quillonette"})).await.room();
    server.stop();
    site.backdate(1);
    let mut server = site.serve_until_backed_up(&["--admin-token", ADMIN]).await;
    let backup = site.backups().pop().unwrap();
    for room in [rude, server.table(json!({})).await.room] {
        let closed =
            server.call("DELETE", &format!("/admin/rooms/{room}"), ADMIN, Value::Null).await;
        assert_eq!(closed.status, 204);
    }
    assert_eq!(server.call("POST", "/api/me/merge", &ada, json!({"key": phone})).await.status, 204);
    for key in [&ada, "a-key-that-nobody-has-ever-used"] {
        assert_eq!(server.call("DELETE", "/api/me", key, Value::Null).await.status, 204);
    }
    server.kill();

    // Away from its folder, nothing can be known.
    let alone = PathBuf::from(site.path("alone.db"));
    fs::copy(&backup, &alone).unwrap();
    assert!(site.restore(&alone).contains("erased since then is back"));

    fs::remove_dir_all(site.path("data")).unwrap();
    assert!(site.restore(&backup).contains("will repeat the erasures since then (4)"));
    assert!(site.store_holds("Quillonette"));
    let mut server = site.serve(&[]);
    assert_eq!(me(&server, &ada, "/games").await["games"], json!([]));
    assert_eq!(me(&server, &bo, "/games").await["games"].as_array().unwrap().len(), 2);
    game((&server, &ada, "Anew"), (&server, &bo, "Bo")).await.play(WIN).await;
    server.stop();
    assert!(!site.store_holds("Quillonette") && !server.log().contains("ERROR"));

    // It is repeated once, and so spares what the key has been used for since.
    let games = me(&site.serve(&[]), &ada, "/games").await;
    assert_eq!(games["games"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_key_that_was_replaced_since_a_backup_stays_ended_when_it_is_restored() {
    let [ada, phone, bo, cy, cy_anew, thief] = ["ada", "phone", "bo", "cy", "cy-anew", "thief"]
        .map(|it| format!("the-long-secret-key-of-{it}"));
    let later = [1, 2, 3, 4].map(|it| format!("the-long-secret-key-number-{it}"));
    let site = Site::new();
    let mut server = site.serve_until_backed_up(&[]).await;
    for key in [&ada, &phone, &cy] {
        game((&server, key, "Ada"), (&server, &bo, "Bo")).await.play(WIN).await;
    }
    let mut table = game((&server, &ada, "Ada"), (&server, &bo, "Bo")).await;
    table.play("44").await;
    let backup = site.path("backups/by-hand.db");
    said(&["backup", &backup, "--store", &site.path("data/store.db")]).unwrap();

    assert_eq!(server.call("POST", "/api/me/merge", &ada, json!({"key": phone})).await.status, 204);
    let chain = [&phone].into_iter().chain(&later).zip(&later);
    // Whoever has the leaked key may replace it too, once it leads to nobody.
    for (old, new) in chain.chain([(&ada, &thief), (&cy, &cy_anew)]) {
        assert_eq!(server.call("POST", "/api/me/key", old, json!({"key": new})).await.status, 204);
    }
    assert_eq!(server.call("DELETE", "/api/me", &cy_anew, Value::Null).await.status, 204);
    server.kill();
    fs::remove_dir_all(site.path("data")).unwrap();
    site.restore(backup.as_ref());

    let server = site.serve(&[]);
    let [ended @ .., last] = &later;
    for key in [&ada, &phone, &thief, &cy, &cy_anew].into_iter().chain(ended) {
        let shown = me(&server, key, "").await;
        assert_eq!((&shown["record"]["won"], &shown["rooms"]), (&json!(0), &json!([])), "{key}");
    }
    assert_eq!(me(&server, &phone, "/key").await, json!({"replaced": true}));
    let mut joined = table.host.joined.clone();
    joined["type"] = "join".into();
    assert_eq!(server.socket().await.refusal(joined).await, "bad_token");

    assert_eq!(me(&server, last, "").await["record"]["won"], 2);
    let mut owner = device(&server, last).await;
    owner.enter(json!({"type": "join", "room": table.room})).await;
    assert_eq!(owner.act(json!({"type": "move", "column": 5})).await["moves"], "445");
    assert!(!server.log().contains("ERROR"));
}

#[tokio::test]
async fn removed_entrants_and_deleted_events_stay_gone_when_a_backup_is_restored() {
    let site = Site::new();
    let mut server = site.serve_until_backed_up(&[]).await;
    let (kept, deleted) =
        (Event::create(&server, json!({})).await, Event::create(&server, json!({})).await);
    let mut sockets = Vec::new();
    for event in [&kept, &deleted] {
        sockets
            .extend([event.enter(&server, "Bo").await, event.enter(&server, "Quillonette").await]);
        event.start(&server).await;
        event.until(&server, "they are paired", |it| it["playing"] == 1).await;
    }
    let backup = site.path("backups/by-hand.db");
    said(&["backup", &backup, "--store", &site.path("data/store.db")]).unwrap();
    for event in [&kept, &kept, &deleted] {
        assert_eq!(event.order(&server, "DELETE", "/entrants/2").await, 204);
    }
    assert_eq!(deleted.order(&server, "DELETE", "").await, 204);
    let later = Event::create(&server, json!({})).await;
    sockets.push(later.enter(&server, "Cy").await);
    assert_eq!(later.order(&server, "DELETE", "/entrants/1").await, 204);
    server.kill();
    let list = fs::read_to_string(site.path("backups/connect4-erasures.txt")).unwrap();
    assert_eq!(list.matches(" entrant ").count(), 3, "{list}");

    fs::remove_dir_all(site.path("data")).unwrap();
    assert!(site.restore(backup.as_ref()).contains("will repeat the erasures since then (4)"));
    assert!(site.store_holds("Quillonette"));
    let mut server = site.serve(&[]);
    let standings = kept.read(&server, "").await["standings"].take();
    assert_eq!((standings.as_array().unwrap().len(), &standings[0]["name"]), (1, &json!("Bo")));
    assert_eq!(server.get(&format!("/api/events/{}", deleted.code)).await.status, 404);
    server.stop();
    assert!(!site.store_holds("Quillonette") && !server.log().contains("ERROR"));
}

#[tokio::test]
async fn an_erasure_is_listed_only_as_long_as_a_backup_from_before_it_is_kept() {
    let site = Site::new();
    site.serve_until_backed_up(&[]).await.stop();
    site.backdate(5);
    let list = site.path("backups/connect4-erasures.txt");
    let [early, late] = [4, 6].map(|day| format!("\n2020-01-0{day}T00:00:00Z player {day:032}"));
    let torn = "\n2020-01-05T12:00:00Z player 00";
    fs::write(&list, format!("\n2020-01-01T00:00:00Z begun{early}{torn}{late}")).unwrap();
    let mut server = site.serve_until_backed_up(&[]).await;
    let cut = format!("\n2020-01-04T23:59:00Z begun{late}");
    eventually("the list is cut", async || fs::read_to_string(&list).unwrap() == cut).await;
    server.stop();

    // A copy that is older than the list gets no promise from it.
    let old = site.backups().remove(0);
    let backdate = "UPDATE service_clock SET beat_at = unixepoch('2020-01-03') * 1000000";
    rusqlite::Connection::open(&old).unwrap().execute(backdate, []).unwrap();
    let restored = site.restore(&old);
    assert!(restored.contains("since then (1)") && restored.contains("is back"), "{restored}");
}

#[tokio::test]
async fn backups_that_cannot_be_made_stop_the_start_and_an_empty_folder_name_turns_them_off() {
    let site = Site::new();
    let (store, file) = (site.path("store.db"), site.path("file"));
    fs::write(&file, "").unwrap();
    for (store, cause) in [(&*store, "cannot keep backups in"), ("memory", "is for SQLite stores")]
    {
        let refusal = said(&["--store", store, "--backup-to", &file]).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(!Path::new(&store).exists());
    let server = Server::start(&["--store", "memory", "--backup-to", ""]);
    assert!(!server.get("/metrics").await.text().contains(AGE));
}
