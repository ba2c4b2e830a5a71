//! Runs each case through both psql and the server, and compares the sessions that they get.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use connect4_tests::{Database, command};
use tempfile::TempDir;

/// Who is connected, and how: `USER DATABASE tcp|unix plain|TLSv1.x [CERTIFICATE] [APPLICATION]`.
const SESSIONS: &str = "SELECT DISTINCT concat_ws(' ', usename, datname,
        CASE WHEN client_addr IS NULL THEN 'unix' ELSE 'tcp' END, coalesce(version, 'plain'),
        client_dn, nullif(nullif(application_name, 'psql'), 'connect4'))
    FROM pg_stat_activity JOIN pg_stat_ssl USING (pid) WHERE backend_type = 'client backend'";

#[derive(Clone, Copy, Debug)]
pub(super) enum Expect {
    /// Both connect, and their sessions are the same and have this text in them.
    Both(&'static str),
    /// Both are refused, the server with this text.
    Neither(&'static str),
    /// The server is refused with this text, whatever this version of psql does.
    Refused(&'static str),
    /// The server connects with this text in its session, whatever this version of psql does.
    Connects(&'static str),
}

pub(super) struct Bench {
    pub(super) database: Database,
    /// The database's folder, which has its Unix socket.
    pub(super) folder: PathBuf,
    /// The home and working folder of both programs.
    pub(super) home: TempDir,
    /// The program itself, since Debian's wrapper takes longer to start than a case takes to run.
    psql: String,
}

impl Bench {
    pub(super) fn start() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().to_owned();
        let socket = format!("unix_socket_directories = '{}'", folder.display());
        let database = Database::start_in(temporary, &[&socket]);
        let psql = database.sql("SELECT setting || '/psql' FROM pg_config WHERE name = 'BINDIR'");
        Self { database, folder, home: tempfile::tempdir().unwrap(), psql }
    }

    pub(super) fn port(&self) -> String {
        fs::read_to_string(self.folder.join("port")).unwrap().trim().to_owned()
    }

    /// Runs a shell command in the home folder, with the database's folder in `$DATABASE`.
    pub(super) fn shell(&self, script: &str) {
        let mut shell = Command::new("bash");
        shell.args(["-ec", &self.expand(script)]).current_dir(&self.home);
        let output = shell.env("DATABASE", &self.folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// A case is any number of `VARIABLE=VALUE` and then a URL. Every failure is reported.
    pub(super) fn check(&self, cases: &[(&str, Expect)]) {
        let failures = cases.iter().filter_map(|&(case, expected)| {
            let is_compared = matches!(expected, Expect::Both(_) | Expect::Neither(_));
            let (psql, server) = (is_compared.then(|| self.psql(case)), self.server(case));
            let holds = match (expected, &psql, &server) {
                (Expect::Both(text), Some(Ok(theirs)), Ok(ours)) => {
                    theirs == ours && ours.contains(text)
                }
                (Expect::Neither(text), Some(Err(_)), Err(said))
                | (Expect::Refused(text), _, Err(said)) => {
                    said.contains(text) && !said.contains("secret")
                }
                (Expect::Connects(text), _, Ok(ours)) => ours.contains(text),
                _ => false,
            };
            (!holds)
                .then(|| format!("{case}\n  {expected:?}\n  psql: {psql:?}\n  ours: {server:?}"))
        });
        let failures: Vec<String> = failures.collect();
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }

    fn psql(&self, case: &str) -> Result<String, String> {
        let mut psql = Command::new(&self.psql);
        psql.args(["-XAtw", "-c", &format!("{SESSIONS} AND pid = pg_backend_pid()")]);
        let output = self.with_case(psql, case).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    fn server(&self, case: &str) -> Result<String, String> {
        let began = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs_f64();
        let mut server = command();
        server.args(["--listen", "127.0.0.1:0", "--store"]);
        let mut server = self.with_case(server, case);
        let mut child = server.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let sessions = output.next().map(|_listening| {
            let since = format!("backend_start > to_timestamp({began}) AND state IS NOT NULL");
            self.database.sql(&format!("{SESSIONS} AND {since} AND pid <> pg_backend_pid()"))
        });
        child.kill().unwrap();
        let log = child.wait_with_output().unwrap().stderr;
        sessions.ok_or_else(|| String::from_utf8_lossy(&log).into())
    }

    fn with_case(&self, mut program: Command, case: &str) -> Command {
        let case = self.expand(case);
        let mut words: Vec<&str> = case.split(' ').collect();
        program.arg(words.pop().unwrap()).current_dir(&self.home).env_clear();
        program.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        program.envs(words.iter().map(|word| word.split_once('=').unwrap()));
        program
    }

    fn expand(&self, text: &str) -> String {
        text.replace("{url}", "postgres://{login}@127.0.0.1:{port}/postgres")
            .replace("{named}", "postgres://{login}@localhost:{port}/postgres")
            .replace("{login}", "connect4:{password}")
            .replace("{password}", Database::PASSWORD)
            .replace("{port}", &self.port())
            .replace("{socket}", self.folder.to_str().unwrap())
    }
}
