//! A write that its node has given up on can still reach the database, after the request's repeat.

use connect4_tests::{Database, Server};
use serde_json::{Value, json};

fn quick() -> Value {
    json!({"type": "quick", "new_token": "the-token-of-one-who-asks-twice"})
}

/// Asks for a quick match, whose write stays under way until `land` is called.
async fn ask_in_vain(database: &Database, node: &Server) {
    database.sql(
        "CREATE SEQUENCE public.writes; CREATE TABLE public.landing ();
         CREATE FUNCTION public.hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             IF nextval('public.writes') = 1 THEN
                 WHILE NOT EXISTS (TABLE public.landing) LOOP PERFORM pg_sleep(0.05); END LOOP;
             END IF;
             RETURN NEW;
         END $$;
         CREATE TRIGGER hold BEFORE INSERT OR UPDATE ON connect4.rooms
             FOR EACH ROW EXECUTE FUNCTION public.hold()",
    );
    assert_eq!(node.socket().await.refusal(quick()).await, "unavailable");
}

fn land(database: &Database) {
    database.sql("INSERT INTO public.landing DEFAULT VALUES");
    // The lock is granted once the held write has committed or failed.
    database.sql("BEGIN; LOCK connect4.rooms IN SHARE MODE; COMMIT");
}

#[tokio::test]
async fn a_late_quick_match_opens_no_second_room() {
    let database = Database::start();
    let [first, second] = database.two_nodes(&[]);
    ask_in_vain(&database, &first).await;
    let repeat = second.enter(quick()).await;
    land(&database);
    assert_eq!(database.sql("SELECT code FROM connect4.rooms"), repeat.room());
    assert_eq!(second.enter(quick()).await.room(), repeat.room());
}

#[tokio::test]
async fn a_late_quick_match_gives_nobody_an_opponent_who_is_elsewhere() {
    let database = Database::start();
    let [first, second] = database.two_nodes(&[]);
    let mut host = second.enter(json!({"type": "quick"})).await;
    let seat = host.joined.clone();
    ask_in_vain(&database, &first).await;
    // With the host away, the repeat is not sent to the room that the held write has locked.
    host.send(json!({"type": "leave"})).await;
    host.expect("left").await;
    let repeat = second.enter(quick()).await;
    land(&database);
    assert_eq!(database.sql("SELECT count(*) FROM connect4.rooms WHERE is_settled"), "0");
    assert_eq!(second.resume(&seat).await.state["status"], "waiting");
    assert_eq!(repeat.state["status"], "waiting");
}
