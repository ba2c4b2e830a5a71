use std::process::Command;

use connect4_tests::{Database, Server};

/// One or two servers, and a way to look into their store.
pub(crate) struct Rig {
    servers: Vec<Server>,
    database: Option<(Database, String)>,
}

impl Rig {
    pub(crate) fn alone(flags: &[&str]) -> Self {
        Self { servers: vec![Server::start(flags)], database: None }
    }

    #[cfg(feature = "postgres-tests")]
    pub(crate) fn cluster(flags: &[&str]) -> Self {
        let database = Database::start();
        database.sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
        let url = database.url.strip_suffix("postgres").unwrap().to_owned() + "latin";
        output(Command::new("psql").args([&url, "-c", "CREATE PUBLICATION every FOR ALL TABLES"]));
        let start = |_| Server::start(&[&["--store", &url], flags].concat());
        Self { servers: (0..2).map(start).collect(), database: Some((database, url)) }
    }

    pub(crate) fn nodes(&self) -> [&Server; 2] {
        [&self.servers[0], self.servers.last().unwrap()]
    }

    pub(crate) fn kill(&mut self) {
        self.servers.iter_mut().for_each(Server::kill);
    }

    pub(crate) fn kill_and_restart(&mut self) {
        self.servers.iter_mut().for_each(Server::restart);
    }

    pub(crate) fn logs(&self) -> String {
        self.servers.iter().map(Server::log).collect()
    }

    /// The rows of a query that reads the same on both stores, with `|` between columns.
    pub(crate) fn query(&self, columns: &[&str], from: &str) -> Vec<String> {
        let as_text = columns.iter().map(|it| format!("coalesce(CAST({it} AS text), '')"));
        let row = Vec::from_iter(as_text).join(" || '|' || ");
        let Some((_, url)) = &self.database else {
            let store = self.servers[0].open_store();
            let mut rows = store.prepare(&format!("SELECT {row} FROM {from}")).unwrap();
            return rows.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
        };
        let sql = format!("SELECT {row} FROM connect4.{from}");
        let mut psql = Command::new("psql");
        psql.env("PGCLIENTENCODING", "UTF8").args(["-XAt", url, "-c", &sql]);
        output(&mut psql).lines().map(String::from).collect()
    }

    pub(crate) fn is_on_postgres(&self) -> bool {
        self.database.is_some()
    }

    /// SQL for the bytes that the SQL in `hex` spells.
    pub(crate) fn bytes(&self, hex: &str) -> String {
        if self.is_on_postgres() {
            format!("decode({hex}, 'hex')")
        } else {
            format!("unhex({hex})")
        }
    }

    /// Runs `UPDATE`, with these words after it.
    pub(crate) fn change(&self, how: &str) {
        self.run(&format!("UPDATE {how}"));
    }

    /// Runs SQL that reads the same on both stores.
    pub(crate) fn run(&self, sql: &str) {
        match &self.database {
            None => self.servers[0].open_store().execute_batch(sql).unwrap(),
            Some((_, url)) => {
                let sql = format!("SET search_path = connect4; {sql}");
                output(Command::new("psql").args([url, "-c", &sql]));
            }
        }
    }

    /// Whether any table has this text, as text or as bytes, or the bytes that it spells in hex.
    pub(crate) fn stores(&self, text: &str) -> bool {
        let dump = match &self.database {
            Some((_, url)) => output(Command::new("pg_dump").arg(url)),
            None => self.dump_sqlite(),
        };
        dump.contains(text) || dump.contains(&hex(text.as_bytes()))
    }

    fn dump_sqlite(&self) -> String {
        let (store, mut dump) = (self.servers[0].open_store(), String::new());
        for table in self.query(&["name"], "sqlite_schema WHERE type = 'table'") {
            let mut statement = store.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let (columns, mut rows) = (statement.column_count(), statement.query([]).unwrap());
            while let Some(row) = rows.next().unwrap() {
                let cells = (0..columns).map(|column| row.get_ref(column).unwrap());
                dump.extend(cells.map(|cell| hex(cell.as_bytes().unwrap_or_default()) + " "));
            }
        }
        dump
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
