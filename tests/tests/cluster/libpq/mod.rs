//! URLs, `PG…` variables and libpq's files mean to the server what they mean to psql.

mod bench;
mod hosts;
mod tls;

use self::bench::Bench;
use self::bench::Expect::{Both, Connects, Neither, Refused};

#[test]
fn urls_and_variables_are_read_as_psql_reads_them() {
    let bench = Bench::start();
    bench.database.sql("CREATE DATABASE connect4");
    bench.database.sql(r"CREATE ROLE odd SUPERUSER LOGIN PASSWORD 'a?b:c\d@e/f'");
    bench.check(&[
        ("{url}", Both("connect4 postgres tcp plain")),
        ("postgresql://{login}@127.0.0.1:{port}", Both("connect4 connect4")),
        (r"postgres://odd:a?b:c\d%40e%2Ff@127.0.0.1:{port}/postgres", Both("odd postgres")),
        ("{url}?application_name=c4@node1", Both("c4@node1")),
        (r"{url}?application_name=it's%20a\b", Both(r"it's a\b")),
        ("PGPORT={port} postgres://{login}@127.0.0.1/postgres", Both("tcp")),
        ("postgres://127.0.0.1:{port}/postgres?user=connect4&password={password}&application_name=a@b", Both("a@b")),
        ("postgres://x:y@localhost:1/z?host=127.0.0.1&port={port}&dbname=postgres&user=connect4&password={password}", Both("connect4 postgres")),
        ("PGHOST=127.0.0.1 PGPORT={port} PGUSER=connect4 PGPASSWORD={password} PGDATABASE=postgres PGAPPNAME=mine postgres://", Both("postgres tcp plain mine")),
        ("PGHOST=/none PGPORT=1 PGUSER=x PGPASSWORD=x PGDATABASE=x {url}", Both("postgres tcp")),
        ("PGPASSWORD={password} postgres://connect4:@127.0.0.1:{port}/postgres", Both("tcp")),
        ("PGHOSTADDR=127.0.0.1 postgres://{login}@db.test:{port}/postgres", Both("tcp")),
        ("PGHOSTADDR=127.0.0.1 postgres://{login}@:{port}/postgres", Refused("PGHOSTADDR) needs one host")),
        ("postgres://{login}@/postgres?host={socket}&port={port}&sslmode=verify-full", Both("unix")),
        ("PGOPTIONS=--nonsense=1 {url}", Neither("nonsense")),
        ("{url}?options=--nonsense%3D1", Neither("nonsense")),
        ("{url}?keepalives=1&keepalives_idle=5&keepalives_interval=2&keepalives_count=3&tcp_user_timeout=9000&connect_timeout=20", Both("tcp")),
        ("{url}?gssencmode=disable&target_session_attrs=primary", Both("tcp")),
        ("{url}?keepalives_retries=3&load_balance_hosts=random&sslnegotiation=postgres", Connects("tcp")),
        // This database has no TLS.
        ("{url}?sslmode=allow", Both("plain")),
        ("PGSSLMODE=require {url}?sslmode=disable", Both("plain")),
        ("PGSSLMODE=require {url}", Neither("sslmode=require")),
        ("PGREQUIRESSL=1 {url}", Neither("PGREQUIRESSL) is obsolete: use sslmode")),
        ("{url}?sslmode=require&application_name=c4@node1", Neither("sslmode=require")),
        ("{url}?sslmode=disable&ssl%6Dode=requir%65", Neither("sslmode=require")),
        ("{url}?ssl=true", Neither("sslmode=require")),
        ("{url}?requiressl=1", Neither("requiressl is obsolete: use sslmode")),
        ("PGCHANNELBINDING=require {url}", Neither("channel binding")),
        ("PGGSSENCMODE=require {url}", Neither("PGGSSENCMODE")),
        ("PGSSLMODE=sure {url}", Neither("PGSSLMODE")),
        ("{url}?sslmod=require", Neither("sslmod is not supported")),
        ("{url}?sslmode%20=require", Refused("sslmode  is not supported")),
        ("{url}?sslmode", Neither("no `=`")),
        ("{url}?connect_timeout=soon", Neither("connect_timeout")),
        ("{url}?port=1,2", Neither("port")),
        ("{url}?target_session_attrs=standby", Neither("target_session_attrs")),
        ("{url}?sslnegotiation=direct", Neither("sslnegotiation")),
        ("{url}?host=@abstract", Refused("abstract socket")),
        ("{url}?password=secret%FF", Neither("not UTF-8")),
        ("PGREQUIREPEER=nobody {url}?host={socket}", Neither("PGREQUIREPEER")),
        ("PGREQUIREAUTH=md5 {url}", Refused("PGREQUIREAUTH")),
        ("{url}?sslcertmode=require", Neither("sslcertmode")),
        ("{url}?replication=database", Refused("replication")),
        // A password that was not encoded is not shown, wherever it spills to.
        ("postgres://connect4:a@secret@127.0.0.1:{port}/postgres", Refused("percent-encoded")),
        ("postgres://connect4:secret/a@127.0.0.1:{port}/postgres", Refused("percent-encoded")),
        ("postgres://connect4:a@127.0.0.1:1/secret@127.0.0.1/postgres", Refused("percent-encoded")),
    ]);
    for (name, variable, value) in [
        ("client_encoding", None, "UTF8"),
        ("fallback_application_name", None, "spare"),
        ("krbsrvname", None, "postgres"),
        ("sslcompression", None, "0"),
        ("sslpassword", None, "secret"),
        ("sslkeylogfile", None, "keys"),
        ("scram_client_key", None, "secret"),
        ("min_protocol_version", Some("PGMINPROTOCOLVERSION"), "3.2"),
        ("sslcertmode", Some("PGSSLCERTMODE"), "disable"),
        ("sslsni", Some("PGSSLSNI"), "0"),
        ("ssl_min_protocol_version", Some("PGSSLMINPROTOCOLVERSION"), "TLSv1.3"),
        ("ssl_max_protocol_version", Some("PGSSLMAXPROTOCOLVERSION"), "TLSv1.2"),
    ] {
        let refused = Refused(format!("parameter {name} is not supported").leak());
        bench.check(&[(&format!("{{url}}?{name}={value}"), refused)]);
        if let Some(variable) = variable {
            bench.check(&[(&format!("{variable}={value} {{url}}"), Refused(variable))]);
        }
    }
}

#[test]
fn the_password_file_and_the_service_file_are_read_as_psql_reads_them() {
    let bench = Bench::start();
    bench.database.sql(r"CREATE ROLE odd SUPERUSER LOGIN PASSWORD 'a:b\c'");
    bench.shell(
        r"printf '%s\n' '# a comment' '127.0.0.1:1:*:*:wrong' '*:*:*:odd:a\:b\\c' \
            '127.0.0.1:{port}:postgres:connect4:{password}' '*:*:*:*:wrong' >.pgpass
        chmod 600 .pgpass && install -m 644 .pgpass exposed && install -m 600 .pgpass private
        printf '%s\n' '[other]' port=1 '[games]' '# a comment' host=127.0.0.1 '  port={port}' \
            user=connect4 dbname=postgres '[strict]' sslmode=require >.pg_service.conf
        printf '%s\n' '[games]' application_name=named '[shared]' application_name=all >pg_service.conf",
    );
    bench.check(&[
        ("postgres://connect4@127.0.0.1:{port}/postgres", Both("connect4")),
        ("postgres://odd@127.0.0.1:{port}/postgres", Both("odd")),
        ("postgres://connect4@localhost:{port}/postgres", Neither("authentication failed")),
        ("PGPASSWORD=wrong postgres://odd@127.0.0.1:{port}/postgres", Neither("authentication")),
        ("PGPASSFILE=exposed postgres://odd@127.0.0.1:{port}/postgres", Neither("chmod")),
        (
            "PGPASSFILE=exposed postgres://odd@127.0.0.1:{port}/postgres?passfile=private",
            Both("odd"),
        ),
        ("postgres://?service=games", Both("connect4 postgres")),
        ("PGSERVICE=games PGPORT=1 postgres://odd@", Both("odd postgres")),
        ("PGSERVICEFILE=pg_service.conf {url}?service=games", Both("named")),
        ("PGSYSCONFDIR=. {url}?service=shared", Both("all")),
        ("PGSERVICE=strict PGSSLMODE=disable {url}", Neither("sslmode=require")),
        ("PGSERVICE=missing {url}", Neither("PGSERVICE")),
    ]);
}
