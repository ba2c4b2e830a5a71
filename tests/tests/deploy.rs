//! The files in `deploy/` pass on every setting, and keep the secret ones private.

use std::collections::BTreeSet;
use std::io::Read;
use std::process::{Command, Stdio};

use connect4_tests::{Server, command, run};

#[test]
fn every_setting_reaches_the_containers() {
    let help = String::from_utf8(run(&["--help"]).stdout).unwrap();
    let variables = help.split("[env: ").skip(1).filter_map(|rest| rest.split(['=', ']']).next());
    let listed = include_str!("../../deploy/server.yml").lines().filter_map(|line| {
        line.trim().split(':').next().filter(|name| name.starts_with("CONNECT4_"))
    });
    assert_eq!(BTreeSet::from_iter(listed), BTreeSet::from_iter(variables));

    let cluster = include_str!("../../deploy/cluster.yml");
    assert!(include_str!("../../docker-compose.yml").contains("file: deploy/server.yml"));
    for needed in ["file: server.yml", "CONNECT4_SITE: ${CONNECT4_SITE:-", "\"443:443\""] {
        assert!(cluster.contains(needed), "{needed}");
    }
}

#[test]
fn the_unit_takes_its_settings_from_a_file_that_no_flag_overrides() {
    let unit = Vec::from_iter(include_str!("../../deploy/connect4.service").lines());
    assert!(unit.contains(&"EnvironmentFile=-/etc/connect4.env"));
    assert!(unit.contains(&"ExecStart=/usr/local/bin/connect4"));
}

#[test]
fn the_unit_and_compose_make_backups_where_they_may_write() {
    for (file, needed) in [
        (
            include_str!("../../deploy/connect4.service"),
            ["=/var/lib/connect4-backups", " connect4-backups"],
        ),
        (
            include_str!("../../docker-compose.yml"),
            ["${CONNECT4_BACKUP_TO-/backups}", "backups:/backups"],
        ),
    ] {
        needed.iter().for_each(|text| assert!(file.contains(text), "{text}"));
    }
}

#[tokio::test]
async fn the_images_health_check_finds_the_port_however_it_was_given() {
    let server = Server::start(&[]);
    let (address, port) = (server.address.to_string(), server.address.port().to_string());
    let check = |variables: &[(&str, &str)], arguments: &[&str]| {
        // It stands for the container's first process, since a server under test is given port 0.
        let mut first = Command::new("sh");
        first.args(["-c", "echo; read line", "--", "connect4"]).args(arguments);
        let mut first = first.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        first.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let mut check = command();
        check.args(["health", "--flags-of", &first.id().to_string()]).envs(variables.to_vec());
        let output = check.output().unwrap();
        first.wait().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let (healthy, elsewhere) = ((Some(0), String::new()), [("CONNECT4_LISTEN", "127.0.0.1:0")]);
    assert_eq!(check(&[("PORT", &port)], &[]), healthy);
    assert_eq!(check(&[("PORT", "0"), ("CONNECT4_LISTEN", &address)], &[]), healthy);
    assert_eq!(check(&elsewhere, &["--sync", "always", "--listen", &address]), healthy);
    assert_eq!(check(&elsewhere, &[&format!("--listen=0.0.0.0:{port}")]), healthy);
    assert!(run(&["health", "--listen", &address]).status.success());
    let (status, said) = check(&elsewhere, &[]);
    assert!(status == Some(1) && said.contains("cannot reach 127.0.0.1:0"), "{said}");

    std::fs::remove_file(server.store_path()).unwrap();
    server.wait_for_health(503).await;
    let (status, said) = check(&[("PORT", &port)], &[]);
    assert!(status == Some(1) && said.contains("answers 503"), "{said}");
}

#[test]
fn a_clone_on_windows_gets_no_crlf() {
    let mut git = Command::new("git");
    git.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let output = git.args(["check-attr", "eol", "deploy/release.py", "tests/run"]).output();
    let said = String::from_utf8(output.unwrap().stdout).unwrap();
    assert_eq!(said, "deploy/release.py: eol: lf\ntests/run: eol: lf\n");
}
