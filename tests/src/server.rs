use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::PATIENCE;

/// A server process on a loopback port of its own choosing. Dropping it kills it.
pub struct Server {
    pub address: SocketAddr,
    /// What it printed on standard output as it started.
    pub greeting: String,
    child: Child,
    arguments: Vec<String>,
    /// Holds the log and the default store.
    folder: TempDir,
}

impl Server {
    /// Starts with a new SQLite store unless `arguments` name another.
    pub fn start(arguments: &[&str]) -> Self {
        Self::start_from(command(), arguments)
    }

    /// Starts through `command`, which may be a wrapper or have variables set.
    pub fn start_from(command: Command, arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let arguments: Vec<String> = arguments.iter().map(ToString::to_string).collect();
        let (child, address, greeting) = spawn(command, &arguments, &folder);
        Self { address, greeting, child, arguments, folder }
    }

    pub fn ws_url(&self) -> String {
        format!("ws://{}/ws", self.address)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn store_path(&self) -> PathBuf {
        self.folder.path().join("store.db")
    }

    /// Waits until the server has folded its journal, so that SQLite has everything.
    pub fn open_store(&self) -> rusqlite::Connection {
        let deadline = Instant::now() + PATIENCE;
        for file in ["store.db-moves-a", "store.db-moves-b"].map(|it| self.folder.path().join(it)) {
            while fs::read(&file).is_ok_and(|bytes| bytes.iter().take(4).any(|&byte| byte != 0)) {
                assert!(Instant::now() < deadline, "the journal was not folded");
                std::thread::sleep(Duration::from_millis(10));
            }
        }
        let connection = rusqlite::Connection::open(self.store_path()).unwrap();
        connection.busy_timeout(PATIENCE).unwrap();
        connection
    }

    /// Standard error, over all of its restarts.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Stops it as an operator would.
    pub fn stop(&mut self) {
        self.signal("TERM");
        assert!(self.wait_for_exit().success());
    }

    /// Kills it if it runs, and starts it again on the same store and a new port.
    pub fn restart(&mut self) {
        self.kill();
        (self.child, self.address, self.greeting) = spawn(command(), &self.arguments, &self.folder);
    }

    /// The same, with further arguments from now on.
    pub fn restart_with(&mut self, arguments: &[&str]) {
        self.arguments.extend(arguments.iter().map(ToString::to_string));
        self.restart();
    }

    /// Sends a signal, such as `TERM`. After `STOP` it waits, since other threads work on until the
    /// one that gets the signal has had its turn.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.pid());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let (stat, deadline) = (format!("/proc/{}/stat", self.pid()), Instant::now() + PATIENCE);
        while name == "STOP" && !std::fs::read_to_string(&stat).unwrap().contains(") T ") {
            assert!(Instant::now() < deadline, "the process did not stop");
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn wait_for_exit(&mut self) -> ExitStatus {
        wait(&mut self.child)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}

/// The server's binary, free of the user's own settings.
pub fn command() -> Command {
    // Tests run from `target/PROFILE/deps`, and examples from `target/PROFILE/examples`.
    let test = std::env::current_exe().unwrap();
    let binary = test.ancestors().nth(2).unwrap().join("connect4-under-test");
    let mut command = Command::new(std::env::var_os("CONNECT4_BIN").map_or(binary, PathBuf::from));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("CONNECT4_")) {
        command.env_remove(name);
    }
    command
}

/// The same command, held to one core, on which the server arranges its threads differently.
pub fn on_one_core(command: Command) -> Command {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|it| it.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = allowed.trim().split([',', '-']).next().unwrap();
    let mut pinned = Command::new("taskset");
    pinned.args(["--cpu-list", core]).arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => pinned.env(name, value),
            None => pinned.env_remove(name),
        };
    }
    pinned
}

/// Runs the server's binary to its end.
pub fn run(arguments: &[&str]) -> Output {
    let mut command = command();
    command.env("CONNECT4_LISTEN", "127.0.0.1:0").args(arguments);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait(&mut child);
    child.wait_with_output().unwrap()
}

fn spawn(
    mut command: Command,
    arguments: &[String],
    folder: &TempDir,
) -> (Child, SocketAddr, String) {
    let log_path = folder.path().join("log");
    let mut child = command
        .env("CONNECT4_LISTEN", "127.0.0.1:0")
        .env("CONNECT4_STORE", folder.path().join("store.db"))
        .args(arguments)
        .stdout(Stdio::piped())
        .stderr(File::options().create(true).append(true).open(&log_path).unwrap())
        .spawn()
        .unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let lines: Vec<String> = output.lines().take(5).map(Result::unwrap).collect();
    let url = lines.first().and_then(|line| line.strip_prefix("listening on http"));
    let Some((_, address)) = url.and_then(|url| url.split_once("://")) else {
        panic!("{}: {}", wait(&mut child), fs::read_to_string(log_path).unwrap());
    };
    (child, address.parse().unwrap(), lines.join("\n"))
}

fn wait(child: &mut Child) -> ExitStatus {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    panic!("the process did not end");
}
