//! The files in `deploy/` pass on every setting, and keep the secret ones private.

use std::collections::BTreeSet;

use connect4_tests::run;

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
