//! Pebble, with a DNS server and a router of its own, all on loopback.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::process::{Child, Command};

use connect4_tests::{Link, Relay, Server, command};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UdpSocket;

use super::client::{Client, NAME, redirecting};
use super::issuer::Site;

/// Dropping it kills it.
pub(super) struct Pebble {
    /// It trusts the certificates that this authority gives.
    pub(super) client: Client,
    /// The way to the directory, which hangs until [`Self::route_to`] has been called.
    pub(super) directory: Relay,
    /// What the authority takes for ports 443 and 80 of every name.
    pub(super) secure_port: Relay,
    pub(super) plain_port: Relay,
    files: Site,
    _process: Process,
}

struct Process(Child);

impl Pebble {
    /// Its certificates last for this many seconds. Only [`NAME`] is in its DNS.
    pub(super) async fn start(life_s: u32) -> Self {
        // It cannot choose its ports. No other test listens on this address, or connects from it.
        let free = [(); 2].map(|()| TcpListener::bind("127.0.0.3:0").unwrap());
        let [acme, management] = free.map(|it| it.local_addr().unwrap());
        let [secure_port, plain_port] = [(); 2].map(|()| Relay::to(acme, Link::Refuses));
        let files = Site::new();
        let settings = json!({"pebble": {
            "listenAddress": acme,
            "managementListenAddress": management,
            "certificate": files.path("chain.pem"),
            "privateKey": files.path("key.pem"),
            "tlsPort": secure_port.address.port(),
            "httpPort": plain_port.address.port(),
            "certificateValidityPeriod": life_s,
        }});
        files.write("pebble.json", &settings.to_string());
        let log = File::create(files.path("log")).unwrap();
        let process = Command::new("pebble")
            .args(["-config", &files.path("pebble.json"), "-dnsserver", &dns().await.to_string()])
            .envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")])
            .env("PEBBLE_AUTHZREUSE", "0")
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn();
        let _process = Process(process.expect("tests/prepare installs pebble"));

        files.client().connect_when_valid(acme).await;
        let mut stream = files.client().connect_when_valid(management).await;
        stream.write_all(b"GET /roots/0 HTTP/1.0\r\n\r\n").await.unwrap();
        let mut root = String::new();
        stream.read_to_string(&mut root).await.unwrap();
        let (client, directory) = (Client::trusting(&root), Relay::to(acme, Link::Swallows));
        Self { client, directory, secure_port, plain_port, files, _process }
    }

    pub(super) fn server(&self, domain: &str, arguments: &[&str]) -> Server {
        let mut command = command();
        command.env("SSL_CERT_FILE", self.files.path("root.pem"));
        let directory = format!("https://{}/dir", self.directory.address);
        let own = ["--domain", domain, "--acme-directory", &directory];
        Server::start_from(
            command,
            &[&own, &["--redirect-from=127.0.0.1:0"][..], arguments].concat(),
        )
    }

    /// Leads ports 443 and 80 to this server, and lets orders through.
    pub(super) fn route_to(&self, server: &Server) {
        self.secure_port.redirect(server.address);
        self.plain_port.redirect(redirecting(server));
        for relay in [&self.secure_port, &self.plain_port, &self.directory] {
            relay.set(Link::WORKS);
        }
    }

    pub(super) fn orders(&self) -> usize {
        self.log().matches("Added order").count()
    }

    pub(super) fn log(&self) -> String {
        fs::read_to_string(self.files.path("log")).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// Answers that [`NAME`] is 127.0.0.1, and that it knows nothing else.
async fn dns() -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
    let address = socket.local_addr().unwrap();
    let labels = NAME.split('.').flat_map(|it| [&[it.len() as u8], it.as_bytes()].concat());
    let known = Vec::from_iter(labels.chain([0, 0, 1, 0, 1]));
    tokio::spawn(async move {
        let mut query = [0; 512];
        while let Ok((length, from)) = socket.recv_from(&mut query).await {
            let mut answer = query[..length].to_vec();
            answer[2] |= 0x80;
            if answer[12..] == known {
                answer[7] = 1;
                answer.extend([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1]);
            }
            socket.send_to(&answer, from).await.unwrap();
        }
    });
    address
}
