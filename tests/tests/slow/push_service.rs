//! A push service on loopback, with the browsers behind it. It checks and decrypts what it gets, by
//! RFC 8291 and 8292, and shares no code with the server's side.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use connect4_tests::PATIENCE;
use ring::agreement::{self, ECDH_P256, EphemeralPrivateKey};
use ring::{aead, hmac, signature};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;

const AUTH: [u8; 16] = *b"sixteen  secrets";

/// Each device's requests, by its path.
static INBOXES: LazyLock<Mutex<HashMap<String, mpsc::UnboundedSender<Push>>>> =
    LazyLock::new(Mutex::default);

/// One for all tests, so that its origin can be among any server's flags.
pub(crate) static ORIGIN: LazyLock<String> = LazyLock::new(|| {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    listener.set_nonblocking(true).unwrap();
    let serve = async {
        let listener = TcpListener::from_std(listener).unwrap();
        loop {
            tokio::spawn(receive(listener.accept().await.unwrap().0));
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::spawn(move || runtime.block_on(serve));
    origin
});

pub(crate) struct Browser {
    pub(crate) subscription: Value,
    inbox: mpsc::UnboundedReceiver<Push>,
}

/// A request that waits for its answer.
pub(crate) struct Push {
    pub(crate) headers: HashMap<String, String>,
    body: Vec<u8>,
    answer: Arc<tokio::sync::Notify>,
    status: Arc<Mutex<String>>,
}

impl Browser {
    pub(crate) fn new() -> Self {
        let (sender, inbox) = mpsc::unbounded_channel();
        let mut inboxes = INBOXES.lock().unwrap();
        let path = format!("/device/{}", inboxes.len());
        let keys = json!({"p256dh": BASE64.encode(private_key().compute_public_key().unwrap()), "auth": BASE64.encode(AUTH)});
        let subscription = json!({"endpoint": format!("{}{path}", *ORIGIN), "keys": keys});
        inboxes.insert(path, sender);
        Self { subscription, inbox }
    }

    /// The next request, which hangs until it is answered.
    pub(crate) async fn request(&mut self) -> Push {
        tokio::time::timeout(PATIENCE, self.inbox.recv()).await.expect("no push came").unwrap()
    }

    /// Accepts the next message, and gives its content.
    pub(crate) async fn notice(&mut self) -> Value {
        let push = self.request().await;
        push.answer("201 Created");
        push.content()
    }

    pub(crate) fn has_nothing(&self) -> bool {
        self.inbox.is_empty()
    }
}

impl Push {
    /// With a status line's end, and any headers after it.
    pub(crate) fn answer(&self, status: &str) {
        *self.status.lock().unwrap() = status.into();
        self.answer.notify_one();
    }

    pub(crate) fn content(&self) -> Value {
        assert_eq!(self.headers["content-encoding"], "aes128gcm");
        let (salt, size, sender, record) =
            (&self.body[..16], &self.body[16..20], &self.body[21..86], &self.body[86..]);
        assert!(
            self.body[20] == 65
                && u32::from_be_bytes(size.try_into().unwrap()) as usize > record.len()
        );
        let mac = |key: &[u8], parts: &[&[u8]]| {
            hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), &parts.concat()).as_ref().to_vec()
        };
        let (own, theirs) = (
            private_key().compute_public_key().unwrap(),
            agreement::UnparsedPublicKey::new(&ECDH_P256, sender),
        );
        let shared =
            agreement::agree_ephemeral(private_key(), &theirs, |secret| mac(&AUTH, &[secret]))
                .unwrap();
        let seed =
            mac(salt, &[&mac(&shared, &[b"WebPush: info\0", own.as_ref(), sender, b"\x01"])]);
        let key = aead::UnboundKey::new(
            &aead::AES_128_GCM,
            &mac(&seed, &[b"Content-Encoding: aes128gcm\0\x01"])[..16],
        );
        let nonce = aead::Nonce::try_assume_unique_for_key(
            &mac(&seed, &[b"Content-Encoding: nonce\0\x01"])[..12],
        );
        let mut record = record.to_vec();
        let text = aead::LessSafeKey::new(key.unwrap()).open_in_place(
            nonce.unwrap(),
            aead::Aad::empty(),
            &mut record,
        );
        serde_json::from_slice(text.unwrap().strip_suffix(&[2]).unwrap()).unwrap()
    }

    /// The claims of its token, which this key must have signed.
    pub(crate) fn claims(&self, push_key: &Value) -> Value {
        let (token, key) = self.headers["authorization"]
            .strip_prefix("vapid t=")
            .unwrap()
            .split_once(", k=")
            .unwrap();
        assert_eq!(key, push_key);
        let ((signed, proof), decode) =
            (token.rsplit_once('.').unwrap(), |text| BASE64.decode(text).unwrap());
        let key =
            signature::UnparsedPublicKey::new(&signature::ECDSA_P256_SHA256_FIXED, decode(key));
        key.verify(signed.as_bytes(), &decode(proof)).unwrap();
        serde_json::from_slice(&decode(signed.split_once('.').unwrap().1)).unwrap()
    }
}

#[expect(deprecated, reason = "ring has no other way to use a key for agreement twice")]
fn private_key() -> EphemeralPrivateKey {
    EphemeralPrivateKey::generate(&ECDH_P256, &ring::test::rand::FixedByteRandom { byte: 7 })
        .unwrap()
}

async fn receive(stream: TcpStream) -> Option<()> {
    let mut stream = BufReader::new(stream);
    loop {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            stream.read_line(&mut head).await.ok().filter(|&length| length > 0)?;
        }
        let fields = head.lines().filter_map(|line| line.split_once(": "));
        let headers =
            HashMap::from_iter(fields.map(|(name, value)| (name.to_lowercase(), value.to_owned())));
        let mut body = vec![0; headers.get("content-length").map_or(0, |it| it.parse().unwrap())];
        stream.read_exact(&mut body).await.ok()?;
        let (answer, status) = (Arc::default(), Arc::default());
        let push = Push { headers, body, answer: Arc::clone(&answer), status: Arc::clone(&status) };
        INBOXES.lock().unwrap().get(head.split(' ').nth(1)?)?.send(push).ok()?;
        answer.notified().await;
        let reply = format!("HTTP/1.1 {}\r\ncontent-length: 0\r\n\r\n", status.lock().unwrap());
        stream.write_all(reply.as_bytes()).await.ok()?;
    }
}
