//! Copying the stores in `fixtures/`, and counting what a copy holds.

use std::path::Path;

use rusqlite::Connection;

/// Copies a store into `folder`, and gives its path. Without the SQL in `keep_fresh`, its contents
/// would rightly have expired by now.
pub(crate) fn unpack(name: &str, folder: &Path, keep_fresh: &str) -> String {
    let store = copy(name, &[""], folder);
    Connection::open(&store).unwrap().execute_batch(keep_fresh).unwrap();
    store
}

/// Copies a store into `folder` with its log and its journal as a crash left them, and gives its path.
pub(crate) fn unpack_killed(name: &str, folder: &Path) -> String {
    copy(name, &["", "-wal", "-moves-a", "-moves-b"], folder)
}

fn copy(name: &str, suffixes: &[&str], folder: &Path) -> String {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    let store = folder.join("store.db").display().to_string();
    for suffix in suffixes {
        std::fs::copy(fixtures.join(format!("{name}{suffix}")), format!("{store}{suffix}"))
            .unwrap();
    }
    store
}

/// Every table of a SQLite store, with its number of rows.
pub(crate) fn tables_of(path: &str) -> Vec<(String, u32)> {
    let store = Connection::open(path).unwrap();
    let mut names = store.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
    let with_count = |name: rusqlite::Result<String>| {
        let name = name.unwrap();
        let rows = store.query_row(&format!("SELECT count(*) FROM {name}"), [], |row| row.get(0));
        (name, rows.unwrap())
    };
    let mut tables = Vec::from_iter(names.query_map([], |row| row.get(0)).unwrap().map(with_count));
    tables.sort();
    tables
}

/// Runs `copy-store`, and checks that every table has all its rows, and that a copy back has them as
/// they were.
#[cfg(feature = "postgres-tests")]
pub(crate) fn assert_copied(source: &str, database: &connect4_tests::Database) {
    let output = connect4_tests::run(&["copy-store", source, &database.url]);
    assert!(output.status.success(), "{output:?}");
    for (table, rows) in tables_of(source) {
        let rows = match &*table {
            // These are about the file.
            "journal" | "stamp" => continue,
            // A copy is one restart, whatever came before it.
            "restarts" => 1,
            _ => rows,
        };
        let copied = database.sql(&format!("SELECT count(*) FROM connect4.{table}"));
        assert_eq!(copied, rows.to_string(), "{table}");
    }

    let folder = tempfile::tempdir().unwrap();
    let back = folder.path().join("new/back.db").display().to_string();
    let output = connect4_tests::run(&["copy-store", &database.url, &back]);
    assert!(output.status.success(), "{output:?}");
    assert!(connect4_tests::run(&["check", "--store", &back]).status.success());
    let store = Connection::open(&back).unwrap();
    store.execute("ATTACH ? AS source", [source]).unwrap();
    let number = |sql: String| store.query_row(&sql, [], |row| row.get::<_, i64>(0)).unwrap();
    for (table, rows) in tables_of(source) {
        let columns = match &*table {
            "journal" | "stamp" | "restarts" => continue,
            "service_clock" => "now, calendar".into(),
            _ => {
                let names = "SELECT group_concat(name) FROM pragma_table_info(?, 'source')";
                store.query_row(names, [&table], |row| row.get::<_, String>(0)).unwrap()
            }
        };
        let both = format!(
            "SELECT {columns} FROM main.{table} INTERSECT SELECT {columns} FROM source.{table}"
        );
        let counts = [format!("({both})"), format!("main.{table}")];
        assert_eq!(
            counts.map(|it| number(format!("SELECT count(*) FROM {it}"))),
            [i64::from(rows); 2],
            "{table}"
        );
    }
}
