//! Engines for tests, as shell scripts, and ways to see what has become of their processes.

use std::fs;
use std::path::PathBuf;

use connect4_tests::eventually;
use tempfile::TempDir;

/// Sets `column` to the leftmost that has room in the position that `line` holds.
const LEFTMOST: &str = r#"
leftmost() {
  moves=${line#*: \"}; moves=${moves%%\"*}
  for column in 1 2 3 4 5 6 7; do
    case $moves in *$column*$column*$column*$column*$column*$column*) ;; *) return ;; esac
  done
}
"#;

pub(super) const SOUND: &str = "while read -r line; do leftmost; echo $column; done";

/// A script in a folder of its own, which is also where it runs.
pub(super) struct Script(TempDir);

impl Script {
    pub(super) fn new(body: &str) -> Self {
        let script = Self(tempfile::tempdir().unwrap());
        let enter = "cd \"${0%/*}\"; echo $$ >> pids";
        fs::write(script.file("engine"), format!("{enter}\n{LEFTMOST}\n{body}\n")).unwrap();
        script
    }

    pub(super) fn command(&self) -> String {
        format!("exec sh '{}'", self.file("engine").display())
    }

    /// The lines of a file that it has written.
    pub(super) fn lines(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.file(name)).unwrap_or_default().lines().map(String::from).collect()
    }

    /// Those of the processes in its file `pids` that have not ended.
    pub(super) fn survivors(&self) -> Vec<String> {
        let runs = |pid: &String| {
            fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
        };
        self.lines("pids").into_iter().filter(runs).collect()
    }

    pub(super) async fn until_it_wrote(&self, name: &str, count: usize) {
        eventually(&format!("the engine writes {name}"), async || self.lines(name).len() >= count)
            .await;
    }

    pub(super) fn touch(&self, name: &str) {
        fs::write(self.file(name), "").unwrap();
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}
