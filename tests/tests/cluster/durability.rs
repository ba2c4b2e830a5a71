//! Whatever a player is sent has reached the database's disk.

use connect4_tests::{Database, Server, eventually};
use serde_json::json;

use crate::events::Event;

/// A crash loses the log that is still in memory, as a power failure would.
#[tokio::test]
async fn a_crash_takes_nothing_back_though_the_database_would_not_wait_for_its_disk() {
    let settings = ["synchronous_commit = off", "wal_writer_delay = 10s"];
    let database = Database::start_in(tempfile::tempdir().unwrap(), &settings);
    let mut node = database.node(&[]);
    let mut table = node.table(json!({})).await;
    let event = Event::create(&node, json!({})).await;
    event.enter(&node, "Ada").await;
    table.host.act(json!({"type": "chat", "text": "Good luck"})).await;
    table.play("4455").await;
    node.kill();
    database.crash();
    database.recover();

    let node = database.node(&[]);
    let mut host = node.resume(&table.host.joined).await;
    assert_eq!(host.state["moves"], "4455");
    assert_eq!(host.expect("chat_log").await["lines"][0]["text"], "Good luck");
    let event = node.get(&format!("/api/events/{}", event.code)).await.json();
    assert_eq!(event["standings"][0]["name"], "Ada");
}

#[tokio::test]
async fn every_write_waits_for_the_disk_and_a_stronger_setting_is_kept() {
    let database = Database::start();
    let running = database.node(&[]);
    database.sql(
        "CREATE TABLE public.seen (setting text);
         CREATE FUNCTION public.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             INSERT INTO public.seen VALUES (current_setting('synchronous_commit')); RETURN NEW;
         END $$",
    );
    for table in ["rooms", "chats", "games", "events", "entrants"] {
        database.sql(&format!(
            "CREATE TRIGGER note AFTER INSERT OR UPDATE ON connect4.{table}
                 FOR EACH ROW EXECUTE FUNCTION public.note()"
        ));
    }
    let setting_of = async |node: Server| {
        database.sql("TRUNCATE public.seen");
        let mut table = node.table(json!({})).await;
        Event::create(&node, json!({})).await.enter(&node, "Ada").await;
        table.host.act(json!({"type": "chat", "text": "Good luck"})).await;
        table.play("44").await;
        table.host.act(json!({"type": "resign"})).await;
        database.sql("SELECT DISTINCT setting FROM public.seen")
    };

    database.sql("ALTER SYSTEM SET synchronous_commit = off");
    database.sql("SELECT pg_reload_conf()");
    eventually("it has reloaded", async || database.sql("SHOW synchronous_commit") == "off").await;
    assert_eq!(setting_of(running).await, "on");
    for (default, used) in [("off", "on"), ("local", "local"), ("remote_apply", "remote_apply")] {
        database.sql(&format!("ALTER ROLE connect4 SET synchronous_commit = {default}"));
        assert_eq!(setting_of(database.node(&[])).await, used);
    }
}
