//! An event that starts by itself.

use super::*;

on_both_stores!(
    an_event_starts_at_its_date_with_nobody_there [],
    an_event_is_kept_until_its_date [],
);

async fn an_event_starts_at_its_date_with_nobody_there(mut rig: Rig) {
    let [first, second] = rig.nodes();
    let overdue =
        Event::create(first, json!({"format": "knockout", "starts_at": date_in(0)})).await;
    let mut ada = overdue.enter(second, "Ada").await;
    let view = overdue.read(first, "").await;
    assert_eq!(json!([view["status"], view["starts_in_ms"]]), json!(["waiting", 0]));
    drop(overdue.enter(first, "Bo").await);
    next_game(&mut ada).await;

    Event::create(second, json!({"starts_at": date_in(3)})).await;
    rig.kill_and_restart();
    eventually("it has started", async || rig.query(&["status"], "events") == ["running"; 2]).await;
    assert_eq!(rig.query(&["count(wakes_at)"], "events"), ["0"]);
}

async fn an_event_is_kept_until_its_date(mut rig: Rig) {
    let event = Event::create(rig.nodes()[0], json!({"starts_at": date_in(90 * 86_400)})).await;
    Event::create(rig.nodes()[0], json!({})).await;
    rig.change("events SET changed_at = changed_at - 60 * 86400");
    rig.kill_and_restart();
    eventually("it has swept", async || rig.query(&["status"], "events").len() == 1).await;
    assert!(event.read(rig.nodes()[1], "").await["starts_in_ms"].as_u64() > Some(89 * 86_400_000));
}

#[tokio::test]
async fn its_calendar_file_has_its_date_and_keeps_its_name_as_text() {
    let server = Server::start(&[]);
    let name = format!(r"Cup; A,B\n{}", "é".repeat(45));
    let event =
        Event::create(&server, json!({"name": name, "starts_at": "2026-05-01T19:30:00+02:00"}))
            .await;
    assert_eq!(event.read(&server, "").await["starts_at"], "2026-05-01T17:30:00Z");
    let reply = server.get(&event.path("/calendar.ics")).await;
    assert_eq!(reply.header("content-type"), Some("text/calendar; charset=utf-8"));
    assert!(reply.text().split("\r\n").all(|line| line.len() <= 75));
    let unfolded = reply.text().replace("\r\n ", "");
    let summary = format!(r"SUMMARY:Cup\; A\,B\\n{}", "é".repeat(45));
    for line in ["DTSTART:20260501T173000Z", "DURATION:PT1200S", &summary, "END:VCALENDAR"] {
        assert!(unfolded.lines().any(|it| it == line), "{line} in {unfolded}");
    }
    assert!(unfolded.lines().any(|it| it.starts_with("URL:http") && it.ends_with(&event.code)));
    let undated = Event::create(&server, json!({})).await;
    assert_eq!(server.get(&undated.path("/calendar.ics")).await.json()["code"], "no_date");
}
