//! What the server knows of one socket.

use std::sync::Arc;

use connect4_protocol::{Restricted, RoomCode, ServerMessage};
use parking_lot::Mutex;

use crate::api::app::App;
use crate::api::limits::{self, Bucket, Reputation, Source};
use crate::domain::player::ShownKey;
use crate::features::events::Ticket;
use crate::features::walls::Viewer;
use crate::live::{Standing, Visitor};
use crate::ws::Outbox;

pub(super) struct Session<'a> {
    pub(super) app: &'a App,
    place: &'a limits::Ticket,
    pub(super) outbox: &'a Arc<Outbox>,
    pub(super) visitor: Visitor,
    /// Present once the socket has said hello.
    pub(super) greeting: Option<Box<Greeting>>,
    /// As it was last looked up.
    pub(super) restriction: Option<Box<Restricted>>,
    /// Present once the socket has entered an event or follows one.
    pub(super) ticket: Option<Box<Ticket>>,
    /// The entrants whom the socket has made, each with their event. It may have one in each.
    pub(super) entered: Box<[(RoomCode, usize)]>,
    /// Present once the socket has asked for a wall. It is boxed, since few ever do.
    pub(super) viewer: Option<Box<Viewer>>,
    /// Absent for a source that is free of the limits.
    pub(super) reputation: Option<Arc<Reputation>>,
    pub(super) guesses: Mutex<Bucket>,
    pub(super) own_work: Bucket,
    pub(super) messages: Bucket,
    pub(super) refusals: Bucket,
    pub(super) chat_lines: Bucket,
}

/// What a socket has said in `hello`.
#[derive(Clone, Copy)]
pub(super) struct Greeting {
    pub(super) key: ShownKey,
    pub(super) is_bot: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(app: &'a App, place: &'a limits::Ticket, outbox: &'a Arc<Outbox>) -> Self {
        let source = place.source();
        let per_seat =
            if source.is_exempt() { usize::MAX } else { app.limits.options.sockets_per_seat };
        let reputation = Reputation::of(source, &app.limits);
        let standing = reputation.clone().map(|it| it as Arc<dyn Standing>);
        let visitor = Visitor::new(app.live.rooms.clone(), Arc::clone(outbox), per_seat, standing);
        let [own_work, messages, refusals, chat_lines] = [Bucket::default(); 4];
        Self {
            app,
            place,
            outbox,
            visitor,
            greeting: None,
            restriction: None,
            ticket: None,
            entered: Box::default(),
            viewer: None,
            reputation,
            guesses: Mutex::default(),
            own_work,
            messages,
            refusals,
            chat_lines,
        }
    }

    pub(super) fn source(&self) -> Source {
        self.place.source()
    }

    /// A client may take any answer to mean that it has seen everything before it.
    pub(super) fn answer(&self, message: &ServerMessage) {
        self.visitor.catch_up();
        self.viewer.iter().for_each(|viewer| viewer.catch_up());
        self.outbox.reply(message);
    }
}
