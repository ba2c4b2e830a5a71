//! `connect4 admin` does all that the page does.

use super::*;

on_both_stores!(a_report_is_dealt_with_from_the_terminal FLAGS);

async fn a_report_is_dealt_with_from_the_terminal(rig: Rig) {
    let server = rig.nodes()[1];
    let admin = |order: &[&str]| crate::players::admin(server, ADMIN, order);
    let says = |order: &[&str], part: &str| {
        let said = admin(order).unwrap();
        assert!(said.contains(part), "{order:?}: {said}");
        said
    };
    let Table { room, mut host, .. } = game(&rig, TROLL, BO).await;
    host.act(chat("You oaf")).await;
    assert_eq!(BO.report(server, json!({"room": room, "text": "Insults"})).await, 204);
    let status = says(&["status"], "health\thealthy\n");
    assert!(status.contains("reports\t1\n") && !status.contains("store\t0.0 MB"), "{status}");
    assert!(status.contains("store\t") && status.contains("free\t") != rig.is_on_postgres());
    says(&["find", "OAF"], &format!("{room}\tRude\tBo\n  seat 1 said: You oaf\n"));
    let writings = format!(
        "room {room}\n  host (seat 1)\tRude\n  guest (seat 2)\tBo\n  seat 1 said: You oaf\n"
    );
    says(&["show", &room], &writings);
    let report = says(&["reports"], &format!("\tInsults\n{writings}"));

    assert!(admin(&["restrict", &room, "red"]).unwrap_err().contains("1, 2, host or guest"));
    says(&["restrict", &room, "host", "--days", "2"], "restricted");
    let listed = says(&["restrictions"], "address until");
    let id = listed.split('\t').next().unwrap();
    says(&["lift", id, "--address"], id);
    says(&["restrictions"], "no address");
    says(&["lift", id], id);
    says(&["restrictions"], "nobody is restricted");
    says(&["dismiss", report.split([' ', '\t']).nth(1).unwrap()], "no report");
    says(&["reports"], "no report waits");
}

#[test]
fn the_command_finds_the_server_by_its_settings() {
    let server = connect4_tests::Server::start(&["--admin-token", ADMIN]);
    let (address, port) = (server.address.to_string(), server.address.port().to_string());
    for setting in [("CONNECT4_LISTEN", address), ("PORT", port)] {
        let mut admin = connect4_tests::command();
        admin.env("CONNECT4_ADMIN_TOKEN", ADMIN).envs([setting]).args(["admin", "status"]);
        let output = admin.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("health\thealthy"), "{output:?}");
    }
}
