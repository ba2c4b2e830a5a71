//! Certificates of every kind, the server's and the client's.

use super::bench::Bench;
use super::bench::Expect::{Both, Connects, Neither, Refused};

const FULL: &str = "{named}?sslmode=verify-full&sslrootcert=root.crt";
const ISSUER: &str = "{url}?sslmode=verify-ca&sslrootcert=root.crt";
const CURE: &str = "Reissue it as X.509 version 3, with CA:FALSE and a subjectAltName";
const NO_ROOT: &str = "no self-signed root that is still valid";
/// `stranger.crt` has the name of the true root, and another key.
const FORGED: &str = "BadSignature";

fn bench() -> Bench {
    let bench = Bench::start();
    bench.shell(concat!("'", env!("CARGO_MANIFEST_DIR"), "/tests/cluster/libpq/certificates'"));
    bench.shell(r#"echo "ssl = on" >>"$DATABASE/data/postgresql.conf""#);
    bench
}

/// Restarts the database with this certificate.
fn serve(bench: &Bench, name: &str) {
    bench.database.crash();
    bench.shell(&format!(
        r#"for kind in crt key; do cp {name}.$kind "$DATABASE/data/server.$kind"; done"#
    ));
    bench.database.recover();
}

#[test]
fn the_servers_certificate_is_judged_as_psql_judges_it() {
    let bench = bench();
    let at = |host| format!("{FULL}&host={host}&hostaddr=127.0.0.1");
    serve(&bench, "own");
    bench.check(&[
        ("{url}", Both("TLSv1.3")),
        ("{url}?sslmode=require&channel_binding=require", Both("TLS")),
        ("{named}?sslmode=verify-full&sslrootcert=own.crt", Refused(CURE)),
        (ISSUER, Neither(CURE)),
    ]);
    serve(&bench, "pinned");
    bench.check(&[
        ("{named}?sslmode=verify-full&sslrootcert=pinned.crt", Both("TLS")),
        ("{url}?sslmode=verify-full&sslrootcert=pinned.crt", Neither("not valid for name")),
        (ISSUER, Neither("UnknownIssuer")),
    ]);
    serve(&bench, "old");
    bench.check(&[
        ("{url}", Both("TLSv1.3")),
        ("{url}?sslmode=require&channel_binding=require", Both("TLSv1.3")),
        (ISSUER, Refused(CURE)),
        // psql would have TLS here, so plain text is no way out.
        ("PGSSLROOTCERT=root.crt {url}", Refused(CURE)),
    ]);
    serve(&bench, "nameless");
    bench.check(&[(ISSUER, Both("TLS")), (FULL, Refused(CURE))]);
    serve(&bench, "plain");
    bench.check(&[
        ("{url}?sslmode=require", Both("TLSv1.3")),
        (&format!("{FULL}&channel_binding=require"), Both("TLSv1.3")),
        ("{url}?sslmode=verify-ca&sslrootcert=pinned.crt", Neither("UnknownIssuer")),
        ("{url}?sslmode=verify-ca&sslrootcert=stranger.crt", Neither(FORGED)),
        ("{url}?sslmode=verify-ca&sslrootcert=plain.crt", Neither(NO_ROOT)),
        (&format!("{FULL}&sslcrl=empty.crl"), Both("TLS")),
        (&format!("{FULL}&sslcrl=plain.crl"), Neither("Revoked")),
        (&format!("{ISSUER}&sslcrl=plain.crl"), Neither("Revoked")),
        (&format!("{FULL}&sslcrl=appended.crl"), Refused("Revoked")),
        (&format!("{FULL}&sslcrl=stale.crl"), Neither("revocation list expired")),
        (&format!("{FULL}&sslcrl=version_1.crl"), Refused("sslcrl takes lists of version 2")),
        (&format!("PGSSLCRLDIR=lists {FULL}"), Neither("Revoked")),
        (&format!("PGSSLCRLDIR=no_lists {FULL}"), Neither("sslcrldir")),
    ]);
    serve(&bench, "deep");
    bench.check(&[
        (FULL, Both("TLS")),
        ("{url}?sslmode=verify-ca&sslrootcert=middle.crt", Neither(NO_ROOT)),
        (&format!("{FULL}&sslcrl=empty.crl"), Neither("UnknownRevocationStatus")),
    ]);
    serve(&bench, "bare");
    bench.check(&[
        (FULL, Neither("UnknownIssuer")),
        ("{named}?sslmode=verify-full&sslrootcert=both.crt", Both("TLS")),
    ]);
    serve(&bench, "modern");
    bench.check(&[
        (&at("127.0.0.1"), Both("TLS")),
        (&at("DB.example.test"), Both("TLS")),
        (&at("a.db.example.test"), Neither("not valid for name")),
        (&at("example.test"), Neither("not valid for name")),
        (&at("127.0.0.2"), Neither("not valid for name")),
        (&at(""), Neither("hostaddr")),
    ]);
    serve(&bench, "within");
    bench.check(&[(&at("db.example.test"), Both("TLS"))]);
    serve(&bench, "elsewhere");
    bench.check(&[(ISSUER, Both("TLS")), (FULL, Neither("not valid for name"))]);
    serve(&bench, "orphan");
    bench.check(&[("{url}?sslmode=verify-ca&sslrootcert=old_root.crt", Neither(NO_ROOT))]);
    for (name, cause) in [
        ("expired", "Expired"),
        ("for_clients", "does not allow extended key usage for server"),
        ("forged", "EndEntityUsedAsCa"),
        ("too_deep", "PathLenConstraintViolated"),
        ("critical", "CriticalExtension"),
        ("beyond", "NameConstraintViolation"),
        ("beyond_plainly", CURE),
    ] {
        serve(&bench, name);
        bench.check(&[(ISSUER, Neither(cause))]);
    }
}

#[test]
fn modes_default_files_and_client_certificates_work_as_in_psql() {
    let bench = bench();
    bench.database.sql(
        "CREATE ROLE certified SUPERUSER LOGIN; CREATE ROLE encrypted SUPERUSER LOGIN;
         CREATE ROLE unencrypted SUPERUSER LOGIN; CREATE ROLE either SUPERUSER LOGIN PASSWORD 'x'",
    );
    bench.shell(
        r#"cp root.crt "$DATABASE/data" && echo "ssl_ca_file = 'root.crt'" >>"$DATABASE/data/postgresql.conf"
        printf '%s\n' 'hostssl all certified all cert' 'hostssl all encrypted all trust' \
            'hostssl all either all scram-sha-256' 'hostnossl all either all trust' \
            'hostnossl all unencrypted all trust' 'host all connect4 all scram-sha-256' >"$DATABASE/data/pg_hba.conf"
        mkdir -p good/.postgresql bad/.postgresql revoked/.postgresql
        cp root.crt good/.postgresql && cp stranger.crt bad/.postgresql/root.crt
        cp client.crt good/.postgresql/postgresql.crt && cp client.key good/.postgresql/postgresql.key
        cp root.crt revoked/.postgresql && cp plain.crl revoked/.postgresql/root.crl"#,
    );
    serve(&bench, "plain");
    bench.check(&[
        ("{url}?sslmode=disable", Both("plain")),
        ("{url}?sslmode=allow", Both("plain")),
        ("{url}?sslmode=allow&user=encrypted", Both("TLS")),
        ("{url}?sslmode=prefer&user=unencrypted", Both("plain")),
        ("{url}?sslmode=prefer&user=either", Refused("password authentication failed")),
        ("{url}?sslmode=require&user=unencrypted", Neither("pg_hba.conf")),
        ("{url}?sslmode=verify-ca", Neither("sslrootcert")),
        ("SSL_CERT_FILE=root.crt {url}?sslmode=verify-ca", Neither("sslrootcert")),
        ("{named}?sslmode=verify-full", Neither("sslrootcert")),
        ("SSL_CERT_FILE=root.crt {named}?sslmode=verify-full", Connects("TLS")),
        ("SSL_CERT_FILE=root.crt {named}?sslrootcert=system", Both("TLS")),
        ("SSL_CERT_FILE=root.crt {url}?sslrootcert=system", Refused("not valid for name")),
        ("{url}?sslmode=verify-ca&sslrootcert=missing.crt", Neither("sslrootcert missing.crt")),
        ("{url}?sslrootcert=stranger.crt", Refused("sslrootcert")),
        ("PGSSLROOTCERT=missing.crt {url}?sslmode=require", Both("TLS")),
        ("PGSSLROOTCERT=stranger.crt {url}?sslmode=require", Neither(FORGED)),
        ("PGSSLROOTCERT=root.crt PGSSLMODE=verify-full {named}", Both("TLS")),
        ("HOME=good {named}?sslmode=verify-full&user=certified", Both("/CN=certified")),
        ("{url}?user=certified", Neither("certificate")),
        ("HOME=bad {url}?sslmode=require", Neither(FORGED)),
        ("HOME=bad {url}", Refused("sslmode=prefer checks it against sslrootcert")),
        ("HOME=bad {url}?sslmode=disable", Both("plain")),
        ("HOME=revoked {url}?sslmode=require", Neither("Revoked")),
        ("{url}?user=certified&sslcert=client.crt&sslkey=client.key", Both("/CN=certified")),
        ("PGSSLCERT=client.crt PGSSLKEY=client.key {url}?user=certified", Both("/CN=certified")),
        ("{url}?user=certified&sslcert=client.crt&sslkey=exposed.key", Neither("sslkey")),
        ("{url}?user=certified&sslcert=client.crt", Neither("sslkey")),
        ("{url}?sslcert=client.crt&sslkey=locked.key", Refused("no unencrypted")),
    ]);
    let takes_direct_tls = bench.database.sql("SHOW server_version_num").as_str() >= "170000";
    let direct = if takes_direct_tls { Connects("TLS") } else { Neither("sslnegotiation") };
    bench.check(&[("{url}?sslmode=require&sslnegotiation=direct", direct)]);

    bench.database.sql("ALTER SYSTEM SET ssl_max_protocol_version = 'TLSv1.2'");
    serve(&bench, "plain");
    bench.check(&[("{url}", Both("TLSv1.2")), (FULL, Both("TLSv1.2"))]);
    serve(&bench, "old");
    bench.check(&[("{url}", Refused(CURE))]);
}
