use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::{Server, command, eventually};

/// A SQLite store on a simulated disk, which keeps only what was synced: see `disk.c`.
pub struct Disk {
    folder: TempDir,
}

impl Disk {
    pub const MAIN: &str = "store.db";
    pub const LOG: &str = "store.db-wal";
    /// Both of its files. Its one fault is `hang`, which catches writes.
    pub const JOURNAL: &str = "journal";

    pub fn create() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", "disk.so"]);
        compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/disk.c")).current_dir(&folder);
        assert!(compiler.status().unwrap().success());
        fs::create_dir(folder.path().join("platter")).unwrap();
        Self { folder }
    }

    /// A file as programs see it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("cache").join(name)
    }

    /// The server's binary, on this disk.
    pub fn command(&self) -> Command {
        let mut command = command();
        command.env("LD_PRELOAD", self.folder.path().join("disk.so"));
        command.env("DISK_PLATTER", self.on_platter(""));
        command
    }

    pub fn serve(&self, sync: &str) -> Server {
        self.serve_from(self.command(), sync)
    }

    pub fn serve_from(&self, command: Command, sync: &str) -> Server {
        let store = self.path(Self::MAIN);
        Server::start_from(command, &["--store", store.to_str().unwrap(), "--sync", sync])
    }

    /// Makes each sync of these files `fail` or `hang`. `other` stands for all but the store's two.
    pub fn begin(&self, fault: &str, files: &[&str]) {
        for file in files {
            fs::write(self.on_platter(&format!("{file}.{fault}")), "").unwrap();
        }
    }

    /// Begins a hang, and waits until a sync of this file is caught in it.
    pub async fn catch_a_sync(&self, file: &str) {
        self.begin("hang", &[file]);
        let mark = self.on_platter(&format!("{file}.hang"));
        eventually("a sync hangs", async || fs::metadata(&mark).unwrap().len() > 0).await;
    }

    pub fn end(&self, fault: &str, files: &[&str]) {
        for file in files {
            fs::remove_file(self.on_platter(&format!("{file}.{fault}"))).unwrap();
        }
    }

    /// The system drops a file from its cache, so that programs see what the disk has.
    pub fn evict(&self, name: &str) {
        fs::write(self.path(name), fs::read(self.on_platter(name)).unwrap_or_default()).unwrap();
    }

    pub fn cut_power(&self, server: &mut Server) {
        self.cut_power_sparing(server, 0.0);
    }

    /// The system has written this share of each of the journal's files, though nobody asked it to.
    pub fn cut_power_sparing(&self, server: &mut Server, share: f64) {
        server.kill();
        for path in ["store.db-moves-a", "store.db-moves-b"].map(|name| self.path(name)) {
            if let Ok(bytes) = fs::read(&path) {
                fs::write(path, &bytes[..(bytes.len() as f64 * share) as usize]).unwrap();
            }
        }
        self.evict(Self::MAIN);
        self.evict(Self::LOG);
    }

    fn on_platter(&self, name: &str) -> PathBuf {
        self.folder.path().join("platter").join(name)
    }
}
