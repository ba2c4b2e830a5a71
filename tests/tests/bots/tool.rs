//! Runs `connect4-bots`.

use std::fs::{self, File};
use std::process::{Child, Command};

use connect4_tests::eventually;
use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_connect4-bots-under-test");

/// A running tool. Dropping it kills it.
pub(crate) struct Tool {
    child: Child,
    folder: TempDir,
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

/// Runs `load --json` to its end. The flags are split at spaces.
pub(crate) async fn load(url: &str, flags: &str) -> Outcome {
    Tool::load(url, flags).finish().await
}

impl Tool {
    pub(crate) fn load(url: &str, flags: &str) -> Self {
        let patience = if flags.contains("--timeout") { "" } else { "--timeout 60s" };
        Self::start(&format!("load --json --url {url} {patience} {flags}"))
    }

    pub(crate) fn start(arguments: &str) -> Self {
        Self::spawn(Command::new(BINARY).args(arguments.split_whitespace()))
    }

    pub(crate) fn spawn(command: &mut Command) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = |name| File::create(folder.path().join(name)).unwrap();
        Self { child: command.stdout(file("out")).stderr(file("err")).spawn().unwrap(), folder }
    }

    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for a line that starts so, and gives the rest of it.
    pub(crate) async fn line(&self, start: &str) -> String {
        let find = || {
            let out = self.read("out");
            out.split_inclusive('\n')
                .find_map(|line| Some(line.strip_prefix(start)?.strip_suffix('\n')?.to_owned()))
        };
        eventually(&format!("the tool prints {start:?}"), async || find().is_some()).await;
        find().unwrap()
    }

    pub(crate) fn has_reported(&self) -> bool {
        !self.read("out").is_empty()
    }

    pub(crate) async fn finish(mut self) -> Outcome {
        eventually("the tool ends", async || self.child.try_wait().unwrap().is_some()).await;
        let status = self.child.wait().unwrap().code();
        Outcome { status, out: self.read("out"), err: self.read("err") }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

impl Drop for Tool {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Outcome {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// The report of a run that must have passed.
    #[track_caller]
    pub(crate) fn passed(&self) -> Value {
        assert_eq!((self.status, &*self.err), (Some(0), ""));
        let report = self.json();
        assert_eq!(report["errors"], 0);
        report
    }

    /// The report of a run that had met no error when it was interrupted. That is no pass.
    #[track_caller]
    pub(crate) fn stopped(&self) -> Value {
        let report = self.json();
        assert!(self.err.ends_with("\nFailed: 0 errors (interrupted)\n"), "{}", self.err);
        assert_eq!((self.status, &report["passed"]), (Some(1), &false.into()));
        report
    }

    /// Checks that the run failed first of all with `cause`, and that a person is told `words`.
    #[track_caller]
    pub(crate) fn failed(&self, cause: &str, words: &str) {
        let report = self.json();
        assert_eq!(self.status, Some(1), "{report}");
        assert_eq!(report["errors_by_cause"][0]["cause"], cause, "{}", self.err);
        assert!(report["errors"].as_u64() > Some(0));
        let told = self.err.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(told.contains(words), "{told}");
    }
}
