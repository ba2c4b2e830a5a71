use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Link, Relay, Server};

/// A real PostgreSQL server of this test's own. Dropping it stops and deletes it.
pub struct Database {
    pub url: String,
    folder: TempDir,
}

impl Database {
    pub const PASSWORD: &str = "throw-away-secret";

    pub fn start() -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), &[])
    }

    /// `settings` are lines for `postgresql.conf`.
    pub fn start_in(folder: TempDir, settings: &[&str]) -> Self {
        // These tests crash processes and never the machine, so syncing would prove nothing.
        // Small shared memory is quicker to set up, and for each connection to map.
        let light = ["fsync = off", "shared_buffers = 8MB"];
        let server = script("start", folder.path(), &[&light[..], settings].concat());
        Self { url: format!("{server}/postgres"), folder }
    }

    pub fn node(&self, arguments: &[&str]) -> Server {
        Server::start(&[&["--store", &self.url], arguments].concat())
    }

    /// A node whose link to the database the test controls.
    pub fn node_behind_relay(&self, arguments: &[&str]) -> (Server, Relay) {
        let relay = Relay::to(self.address(), Link::WORKS);
        let url = self.url.replace(&self.address().to_string(), &relay.address.to_string());
        (Server::start(&[&["--store", &url], arguments].concat()), relay)
    }

    pub fn address(&self) -> SocketAddr {
        self.url.split(['@', '/']).nth(3).unwrap().parse().unwrap()
    }

    /// Two nodes that start at the same moment.
    pub fn two_nodes(&self, arguments: &[&str]) -> [Server; 2] {
        std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| self.node(arguments))).map(|it| it.join().unwrap())
        })
    }

    pub fn crash(&self) {
        script("crash", self.folder.path(), &[]);
    }

    /// Starts it again at the same address.
    pub fn recover(&self) {
        script("start", self.folder.path(), &[]);
    }

    pub fn sql(&self, statement: &str) -> String {
        script("sql", self.folder.path(), &[statement])
    }

    /// Runs a statement as another client of a pooler.
    pub fn sql_through(&self, url: &str, statement: &str) -> String {
        script("sql", self.folder.path(), &[statement, url])
    }

    /// Starts a real PgBouncer in front of it, with these lines of settings, and gives its URL.
    pub fn pool(&self, settings: &[&str]) -> String {
        script("pool", self.folder.path(), settings) + "/postgres"
    }

    /// A running standby from `pg_basebackup`, which gets nothing that is committed from now on.
    pub fn standby(&self) -> Self {
        let folder = tempfile::tempdir().unwrap();
        script("copy", self.folder.path(), &[folder.path().to_str().unwrap()]);
        Self::start_in(folder, &[])
    }

    pub fn promote(&self) {
        script("promote", self.folder.path(), &[]);
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.crash();
    }
}

fn script(action: &str, folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/postgres"));
    let output = command.arg(action).arg(folder).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
