//! The server's fuzz targets. Each lies beside the parser that it tries, unless it needs the whole
//! server. One that needs a file writes it in the current folder.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use clap::{Command, CommandFactory, FromArgMatches, Parser};

use crate::api::limits::origin::Origin;
use crate::options::Options;
use crate::{domain, features, run, store};

/// A name, and a function that panics on a fault.
type Target = (&'static str, fn(&[u8]));

/// Not a stable interface.
pub const FUZZ_TARGETS: &[Target] = &[
    ("certificate", features::https::fuzz::certificate),
    ("erasures", store::sqlite::upkeep::fuzz::erasures),
    ("flags", flags),
    ("journal", store::sqlite::fuzz_journal),
    ("pages", features::about::fuzz::pages),
    ("postgres", store::postgres::fuzz::settings),
    ("push", features::notices::fuzz::push),
    ("records", domain::room::record::fuzz::fuzz_records),
    ("request", request),
    ("rows", domain::fuzz::rows),
    ("wal", store::sqlite::upkeep::fuzz::log),
];

const ADMIN: &str = "the-secret-of-the-operator";
/// In a request, it stands for the code of a new event.
const EVENT: &str = "@event";

/// A command line, with an argument on each line. Nothing is started.
fn flags(bytes: &[u8]) {
    thread_local!(static COMMAND: RefCell<Command> = RefCell::new(Options::command()));
    let text = String::from_utf8_lossy(bytes);
    for origin in text.lines().filter_map(|line| line.parse::<Origin>().ok()) {
        assert_eq!(origin.to_string().parse(), Ok(origin));
    }
    let arguments = ["connect4"].into_iter().chain(text.lines());
    let matches = COMMAND.with_borrow_mut(|command| command.try_get_matches_from_mut(arguments));
    let Ok(options) = matches.and_then(|it| Options::from_arg_matches(&it)) else { return };
    let _ = (options.settings(), options.admin_token(), options.https.redirect());
    if let Ok(Some(domain)) = options.https.domain() {
        assert!(domain.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it)));
    }
}

/// A request's head, a blank line and its body, or after an upgrade its frames. It goes to a server
/// in this process, so that the fuzzer sees what it reaches and any panic that it causes.
fn request(bytes: &[u8]) {
    let end = bytes.windows(2).position(|it| it == b"\n\n");
    let (head, body) = end.map_or((bytes, &[][..]), |end| (&bytes[..end], &bytes[end + 2..]));
    let mut head = String::from_utf8_lossy(head).replace('\r', "");
    if head.contains(EVENT) {
        let terms = r#"{"name":"Cup","format":"swiss","clock":{"initial_s":60,"increment_s":0}}"#;
        let made = exchange("POST /api/events HTTP/1.1\nhost: localhost", terms.as_bytes());
        let code = made.split_once(r#""event":""#).and_then(|(_, rest)| rest.get(..8));
        head = head.replace(EVENT, code.unwrap_or_default());
    }
    let answer = exchange(&head, body);
    assert_ne!(answer.get(9..12), Some("500"), "{answer}");
}

fn exchange(head: &str, body: &[u8]) -> String {
    static SERVER: LazyLock<SocketAddr> = LazyLock::new(serve);
    let is_upgrade = head.starts_with("GET /ws ");
    // The fuzzer may not say how long the body is, or the server would wait for the rest.
    let is_kept = |line: &&str| {
        let line = line.to_ascii_lowercase();
        !line.is_empty() && !line.contains("content-length") && !line.contains("transfer-encoding")
    };
    let mut request = String::from_iter(head.lines().filter(is_kept).flat_map(|it| [it, "\r\n"]));
    if !is_upgrade {
        request += &format!("connection: close\r\ncontent-length: {}\r\n", body.len());
    }
    let mut stream = TcpStream::connect(*SERVER).expect("the server is listening");
    let mut answer = vec![0; 12];
    // A refusal may close the connection early, and is no fault.
    let _ = stream.write_all(&[request.as_bytes(), b"\r\n", body].concat());
    let _ = stream.read_exact(&mut answer);
    if is_upgrade || answer.ends_with(b"101") {
        let _ = stream.shutdown(Shutdown::Write);
    }
    let _ = stream.read_to_end(&mut answer);
    String::from_utf8_lossy(&answer).into_owned()
}

/// The only push service that it may connect to is itself.
fn serve() -> SocketAddr {
    let address = TcpListener::bind("127.0.0.1:0").and_then(|it| it.local_addr());
    let address = address.expect("loopback has a free port");
    let line = format!(
        "connect4 --store memory --listen {address} --push-origins http://{address} \
         --admin-token {ADMIN} --trusted-proxy 127.0.0.1"
    );
    let options = Options::parse_from(line.split(' '));
    thread::spawn(|| panic!("the server has ended: {:?}", run::run(options)));
    while TcpStream::connect(address).is_err() {
        thread::sleep(Duration::from_millis(10));
    }
    address
}
