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
        ("{url}?fallback_application_name=spare", Connects("spare")),
        ("postgres://x:y@localhost:1/z?host=127.0.0.1&port={port}&dbname=postgres&user=connect4&password={password}", Both("connect4 postgres")),
        ("PGHOST=127.0.0.1 PGPORT={port} PGUSER=connect4 PGPASSWORD={password} PGDATABASE=postgres PGAPPNAME=mine postgres://", Both("postgres tcp plain mine")),
        ("PGHOST=/none PGPORT=1 PGUSER=x PGPASSWORD=x PGDATABASE=x {url}", Both("postgres tcp")),
        ("PGPASSWORD={password} postgres://connect4:@127.0.0.1:{port}/postgres", Both("tcp")),
        ("PGHOSTADDR=127.0.0.1 postgres://{login}@:{port}/postgres", Both("tcp")),
        ("postgres://{login}@/postgres?host={socket}&port={port}&sslmode=verify-full", Both("unix")),
        ("PGOPTIONS=--nonsense=1 {url}", Neither("nonsense")),
        ("{url}?options=--nonsense%3D1", Neither("nonsense")),
        ("{url}?keepalives=1&keepalives_idle=5&keepalives_interval=2&keepalives_count=3&tcp_user_timeout=9000&connect_timeout=20", Both("tcp")),
        ("{url}?gssencmode=disable&client_encoding=UTF8&sslcompression=0&krbsrvname=x&sslsni=0&target_session_attrs=primary", Both("tcp")),
        ("{url}?keepalives_retries=3&load_balance_hosts=random&sslnegotiation=postgres", Connects("tcp")),
        // This database has no TLS.
        ("{url}?sslmode=allow", Both("plain")),
        ("PGSSLMODE=require {url}?sslmode=disable", Both("plain")),
        ("PGSSLMODE=require {url}", Neither("sslmode=require")),
        ("PGREQUIRESSL=1 {url}", Neither("sslmode=require")),
        ("{url}?sslmode=require&application_name=c4@node1", Neither("sslmode=require")),
        ("{url}?sslmode=disable&ssl%6Dode=requir%65", Neither("sslmode=require")),
        ("{url}?ssl=true", Neither("sslmode=require")),
        ("{url}?requiressl=1", Neither("sslmode=require")),
        ("PGCHANNELBINDING=require {url}", Neither("channel binding")),
        ("PGGSSENCMODE=require {url}", Neither("PGGSSENCMODE")),
        ("PGSSLMODE=sure {url}", Neither("PGSSLMODE")),
        ("{url}?sslmod=require", Neither("sslmod is unknown")),
        ("{url}?sslmode", Neither("no `=`")),
        ("{url}?connect_timeout=soon", Neither("connect_timeout")),
        ("{url}?port=1,2", Neither("port")),
        ("{url}?target_session_attrs=standby", Neither("target_session_attrs")),
        ("{url}?sslnegotiation=direct", Neither("sslnegotiation")),
        ("PGREQUIREPEER=nobody {url}?host={socket}", Neither("PGREQUIREPEER")),
        ("PGREQUIREAUTH=md5 {url}", Refused("PGREQUIREAUTH")),
        ("{url}?sslcertmode=require", Neither("sslcertmode")),
        ("{url}?replication=database", Refused("replication")),
        // A password that was not encoded is not shown, wherever it spills to.
        ("postgres://connect4:a@secret@127.0.0.1:{port}/postgres", Refused("percent-encoded")),
        ("postgres://connect4:secret/a@127.0.0.1:{port}/postgres", Refused("percent-encoded")),
        ("postgres://connect4:a@127.0.0.1:1/secret@127.0.0.1/postgres", Neither("postgres://…")),
    ]);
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
