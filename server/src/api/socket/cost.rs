//! What a message costs its address in work and in storage.

use std::time::{Duration, Instant};

use connect4_protocol::request::{Create, Message};
use connect4_protocol::{ErrorReply, OfferKind, State};

use super::session::Session;
use crate::api::limits::price::work;
use crate::api::limits::rate_limited;
use crate::domain::room::{Action, Command, Refusal};
use crate::live::parse_code;

/// A message that cannot be paid for is held, and tried once more. A refusal at once would be work
/// too, of which a flood could then make any amount.
const LONGEST_HOLD: Duration = Duration::from_secs(1);

/// What becomes of a message that has been held, and still cannot be paid for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unpaid {
    /// A clock may be running, and being held limits it enough.
    GoesOn,
    IsRefused,
}

/// The socket sends so much that it must be closed.
pub(super) struct Flooding;

impl Session<'_> {
    /// Charges the work of a message, or of a frame that will only be answered. Gives any refusal.
    pub(super) async fn pay(
        &mut self,
        message: Option<&Message>,
        length: usize,
        now: &mut Instant,
    ) -> Result<Result<(), ErrorReply>, Flooding> {
        let (limits, source) = (&self.app.limits, self.source());
        if source.is_exempt() {
            return Ok(Ok(()));
        }
        let (price, unpaid) = message.map_or((work::LEAST, Unpaid::GoesOn), |it| self.price_of(it));
        let price = price + (length / work::BYTES_PER_UNIT) as u32;
        let Err(wait) = limits.work(source, &mut self.own_work, price) else { return Ok(Ok(())) };
        // At this pace, what a flood has left unread would hold its sockets for an hour.
        if self.outbox.is_lost() {
            return Err(Flooding);
        }
        Box::pin(tokio::time::sleep(wait.min(LONGEST_HOLD))).await;
        let refuse = |wait| rate_limited("Your address is asking too much of the server.", wait);
        let paid = limits.work(source, &mut self.own_work, price).map_err(refuse);
        // A flood must not show as slow moves in the metrics.
        *now = Instant::now();
        Ok(if unpaid == Unpaid::GoesOn { Ok(()) } else { paid })
    }

    /// The match has no wildcard, so a new message does not compile until it has a price.
    fn price_of(&self, message: &Message) -> (u32, Unpaid) {
        // A seat's coming and going is news to the whole room, and a spectator's is not.
        let for_seat = || self.visitor.playing_in().map_or(0, |_| self.price_of_telling());
        let price = match message {
            Message::Move(_)
            | Message::Swap(_)
            | Message::Takeback(_)
            | Message::Abort(_)
            | Message::Resign(_)
            | Message::Claim(_)
            | Message::Draw(_)
            | Message::Restart(_)
            | Message::Accept(_)
            | Message::Decline(_)
            | Message::Cancel(_)
            | Message::Leave(_) => return (work::ROOM + for_seat(), Unpaid::GoesOn),
            Message::Hello(_) => return (work::ROOM, Unpaid::GoesOn),
            Message::Ping(_) => return (work::LEAST, Unpaid::GoesOn),
            Message::Rename(_) => work::ROOM + for_seat(),
            Message::Create(Create { opponent: Some(_), .. }) => work::LIST + for_seat(),
            Message::Create(_) | Message::Join(_) | Message::Watch(_) | Message::Quick(_) => {
                work::ENTRY + for_seat()
            }
            Message::Chat(_) => work::LIST + self.price_of_telling(),
            Message::Lobby(_)
            | Message::Enter(_)
            | Message::Follow(_)
            | Message::Pause(_)
            | Message::Withdraw(_) => work::LIST,
            Message::Wall(wall) => {
                let followed =
                    |typed: &str| self.viewer.as_ref()?.followed(parse_code(typed).ok()?);
                let new = wall.rooms.iter().filter(|typed| followed(typed).is_none());
                work::LEAST + work::ROOM * new.count() as u32
            }
        };
        (price, Unpaid::IsRefused)
    }

    fn price_of_telling(&self) -> u32 {
        let listeners = self.visitor.membership().map_or(0, |it| it.listeners());
        listeners.min(work::MOST_LISTENERS) / work::LISTENERS_PER_UNIT
    }

    /// Pays for the next game, if the command asks for one. It is then held to the game that it has
    /// paid to follow, or many that wait for the room together would share one payment.
    pub(super) fn admit_command(&self, command: Command) -> Result<Command, ErrorReply> {
        use OfferKind::Restart;
        let is_rematch = matches!(command.action, Action::Offer(Restart) | Action::Accept(Restart));
        let paying = (is_rematch && command.is_limited).then(|| self.visitor.playing_in());
        let Some(room) = paying.flatten() else { return Ok(command) };
        let State { game, moves, .. } = room.state();
        if command.game.is_some_and(|meant| meant != i64::from(game)) {
            return Err(Refusal::Stale { game, ply: moves.ply() }.into());
        }
        self.app.limits.admit_rematch(
            self.source(),
            (room.code(), i64::from(game) + 1),
            moves.rules(),
        )?;
        Ok(Command { game: Some(game.into()), ..command })
    }

    /// Pays for the room in which the socket has just taken a new seat.
    pub(super) fn charge_for_room(&self) {
        if let Some(room) = self.visitor.playing_in() {
            self.app.limits.charge_for_room(self.source(), room.code(), room.rules());
        }
    }
}
