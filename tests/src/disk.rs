use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use tempfile::TempDir;

use crate::{Server, command, eventually};

const FILES: [&str; 4] = [Disk::MAIN, Disk::LOG, "store.db-moves-a", "store.db-moves-b"];
const SECTOR: usize = 512;

/// A SQLite store on a simulated disk, which keeps only what was synced: see `disk.c`.
pub struct Disk {
    folder: TempDir,
    sync_time: Duration,
}

impl Disk {
    pub const MAIN: &str = "store.db";
    pub const LOG: &str = "store.db-wal";
    /// Both of its files.
    pub const JOURNAL: &str = "journal";
    /// The zeros that are written over one of them. Its one fault is `hang`.
    pub const WIPE: &str = "wipe";

    pub fn create() -> Self {
        Self::with_syncs_of(Duration::ZERO)
    }

    pub fn with_syncs_of(sync_time: Duration) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut compiler = Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o", "disk.so"]);
        compiler.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/disk.c")).current_dir(&folder);
        assert!(compiler.status().unwrap().success());
        fs::create_dir(folder.path().join("platter")).unwrap();
        Self { folder, sync_time }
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
        command.env("DISK_SYNC_MICROSECONDS", self.sync_time.as_micros().to_string());
        command
    }

    pub fn serve(&self, arguments: &[&str]) -> Server {
        self.serve_from(self.command(), arguments)
    }

    pub fn serve_from(&self, command: Command, arguments: &[&str]) -> Server {
        let store = self.path(Self::MAIN);
        Server::start_from(command, &[&["--store", store.to_str().unwrap()], arguments].concat())
    }

    /// Makes each sync of these files `fail`, `hang` or `lie`. `other` is all but the store's.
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

    /// Ends the server, and loses all that was not synced.
    pub fn cut_power(&self, server: &mut Server) {
        server.kill();
        self.lose_unsynced(|| true);
    }

    /// Leaves what a power failure might. Of all that was not synced, each sector, length and name
    /// of a file is lost or not by itself. Call it once the server has ended.
    pub fn tear(&self, rng: &mut Rng) {
        let loss = [1.0, 0.5, 0.05][rng.usize(..3)];
        self.lose_unsynced(|| rng.f64() < loss);
    }

    fn lose_unsynced(&self, mut is_lost: impl FnMut() -> bool) {
        for name in FILES {
            let [synced, named] = [name, &format!("{name}.named")].map(|it| self.on_platter(it));
            let old = fs::read(&synced).unwrap_or_default();
            let new = fs::read(self.path(name)).ok();
            let is_there = if is_lost() { named.exists() } else { new.is_some() };
            let new = new.unwrap_or_else(|| old.clone());
            let mut left = vec![0; if is_lost() { old.len() } else { new.len() }];
            for (index, sector) in left.chunks_mut(SECTOR).enumerate() {
                let source = if is_lost() || index * SECTOR >= new.len() { &old } else { &new };
                let source = source.get(index * SECTOR..).unwrap_or_default();
                let length = sector.len().min(source.len());
                sector[..length].copy_from_slice(&source[..length]);
            }
            for (path, bytes) in [(self.path(name), &left[..]), (synced, &left), (named, &[])] {
                if is_there { fs::write(path, bytes).unwrap() } else { _ = fs::remove_file(path) }
            }
        }
    }

    fn on_platter(&self, name: &str) -> PathBuf {
        self.folder.path().join("platter").join(name)
    }
}
