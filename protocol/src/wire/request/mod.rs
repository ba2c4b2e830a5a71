//! Every message that a client can send. Make one with `new`, and then set its optional fields.
//!
//! ```
//! use connect4_protocol::OfferKind;
//! use connect4_protocol::request::{Accept, Frame};
//!
//! let mut accept = Accept::new(OfferKind::Draw);
//! accept.game = Some(2);
//! let json = serde_json::to_string(&Frame::from(accept))?;
//! assert_eq!(json, r#"{"type":"accept","kind":"draw","game":2}"#);
//! # Ok::<(), serde_json::Error>(())
//! ```

mod define;
mod fields;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Number;

use self::define::messages;
use self::fields::{Field, Fields, Text};
use crate::{
    ChatText, Days, ErrorCode, ErrorReply, First, Name, OfferKind, RoomCode, Rules, Seat,
    TimeControl, Token,
};

/// One frame from a client.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Request")]
pub struct Frame {
    /// What the client asks for.
    #[serde(flatten)]
    pub message: Message,
    /// An integer that an `error` in answer repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<i64>")]
    pub id: Option<Number>,
    /// Refuses the message as `stale` if the socket is in another room, such as its next game's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_room: Option<RoomCode>,
}

messages! {
    /// Says whose socket this is. The seats that it then takes or resumes are that player's.
    "hello" => Hello {
        required {
            /// 22 to 128 secret characters. Whoever holds them is the player.
            key: Token,
        }
        optional {
            /// Whether a program plays, which `state.bots` then shows.
            bot: bool,
        }
    }
    /// Opens a room and takes seat 1.
    "create" => Create {
        optional {
            /// The creator's name.
            name: Name,
            /// Absent for an untimed game.
            clock: TimeControl,
            /// Whether the lobby lists the room.
            public: bool,
            /// Whether it is a game for days or weeks, with no clock and no claims.
            patient: bool,
            /// In a patient room, the days for each move.
            days: Days,
            /// The id of a player to challenge, who alone can take the free seat.
            opponent: String,
            /// Absent for the ordinary rules.
            rules: Rules,
            /// Whether results move the players' ratings. Both seats then need `hello` first.
            rated: bool,
            /// Who has seat 1 once the guest has come. Absent for the host.
            first: First,
            /// 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
            new_token: Token,
        }
    }
    /// Takes the free seat, or a seat held before: by its token or, after `hello`, as its player.
    "join" => Join {
        required {
            /// A room code or an invite link.
            room: String,
        }
        optional {
            /// The name for a newly taken seat.
            name: Name,
            /// The token of a seat held before.
            token: Token,
            /// 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
            new_token: Token,
            /// Refuses this as `not_a_player` instead of taking the free seat.
            only_resume: bool,
        }
    }
    /// Enters a room as a spectator.
    "watch" => Watch {
        required {
            /// A room code or an invite link.
            room: String,
        }
        optional {
            /// The name on the spectator's chat lines.
            name: Name,
        }
    }
    /// Meets whoever has waited longest for the same clock and rules, or starts waiting.
    "quick" => Quick {
        optional {
            /// The sender's name.
            name: Name,
            /// Absent for an untimed game.
            clock: TimeControl,
            /// Absent for the ordinary rules.
            rules: Rules,
            /// Whether to meet only someone who also wants a rated game. It needs `hello` first.
            rated: bool,
            /// 22 to 128 secret characters to be the seat's token, which makes this safe to repeat.
            new_token: Token,
        }
    }
    /// Closes a room that still waits for its second player.
    "cancel" => Cancel {}
    /// Drops a disc or, in PopOut, takes one out.
    "move" => Move {
        required {
            /// From 1, on the left.
            column: i64,
        }
        optional {
            /// Whether to take the mover's disc from the bottom of the column.
            pop: bool,
            /// Refuses the move as `stale` unless this is the room's game number.
            game: i64,
            /// Refuses the move as `stale` unless this many have been made.
            ply: i64,
        }
    }
    /// Under the swap rule, changes seats instead of answering the first disc.
    "swap" => Swap {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Offers to take back the sender's last move with any reply to it, or accepts such an offer.
    "takeback" => Takeback {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
            /// Refuses this as `stale` unless this many moves have been made.
            ply: i64,
        }
    }
    /// Calls the game off, until both players have moved.
    "abort" => Abort {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Gives up the game.
    "resign" => Resign {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Offers a draw, or accepts one. From the mover on a full PopOut board, it ends the game.
    "draw" => Draw {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Offers a new game, or accepts one.
    "restart" => Restart {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Accepts the opponent's open offer. It never makes one.
    "accept" => Accept {
        required {
            /// The kind of offer that is accepted.
            kind: OfferKind,
        }
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
            /// Refuses this as `stale` unless this many moves have been made.
            ply: i64,
        }
    }
    /// Turns down the opponent's offer, or withdraws one's own.
    "decline" => Decline {
        optional {
            /// Refuses this as `no_offer` unless the open offer is of this kind.
            kind: OfferKind,
            /// Refuses this as `no_offer` unless this seat made the open offer.
            by: Seat,
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Wins against an opponent who has been away, or has stalled, for too long.
    "claim" => Claim {
        optional {
            /// Refuses this as `stale` unless it is the room's game number.
            game: i64,
        }
    }
    /// Changes the sender's name in this room. Finished games keep the name that they ended with.
    "rename" => Rename {
        required {
            /// The new name.
            name: Name,
        }
    }
    /// Says something to the players or, as a spectator, to the spectators.
    "chat" => Chat {
        required {
            /// The line.
            text: ChatText,
        }
        optional {
            /// A number that a player makes up for the line, which makes this safe to repeat.
            line_id: i64,
        }
    }
    /// Follows the list of public rooms until the socket next enters a room.
    "lobby" => Lobby {}
    /// Follows these rooms in place of any followed before, without entering them.
    "wall" => Wall {
        required {
            /// Up to 24 room codes or links. None ends the wall.
            #[schemars(length(max = Wall::MOST_ROOMS))]
            rooms: Vec<String>,
        }
    }
    /// Enters an event, or comes back to it. The socket is then taken to each of its games.
    "enter" => Enter {
        required {
            /// An event's code or link.
            event: String,
        }
        optional {
            /// The name for a new entrant. Before the start it also corrects that of one who is back.
            name: Name,
            /// The token of an entrant who entered before.
            token: Token,
            /// 22 to 128 secret characters to be the entrant's token, which makes this safe to repeat.
            new_token: Token,
            /// Refuses this as `not_entered` instead of making a new entrant.
            only_resume: bool,
        }
    }
    /// Stops or resumes being paired in an arena.
    "pause" => Pause {
        required {
            /// Whether to stop.
            paused: bool,
        }
    }
    /// Leaves the event that the socket has entered. After its start that is for good.
    "withdraw" => Withdraw {}
    /// Follows an event, in place of any that the socket has entered or followed.
    "follow" => Follow {
        required {
            /// An event's code or link.
            event: String,
        }
    }
    /// Leaves the room. The seat stays its token's.
    "leave" => Leave {}
    /// Asks for a `pong`.
    "ping" => Ping {}
}

/// Reads the value of a field `rules`, or gives the sentence that says what is wrong with it.
pub fn read_rules(json: &str) -> Result<Rules, String> {
    Rules::read(json).map_err(|why| format!("`rules` {why}."))
}

impl Wall {
    /// How many rooms one socket can follow.
    pub const MOST_ROOMS: usize = 24;
}

impl Frame {
    /// Reads one text frame, or gives the `bad_message` error that answers it.
    pub fn decode(frame: &str) -> Result<Self, ErrorReply> {
        let refuse = |cause: String| ErrorReply::new(ErrorCode::BadMessage, cause);
        let fields = Fields::parse(frame).map_err(refuse)?;
        let id = fields.optional("id").map_err(refuse)?;
        let message = Message::read(&fields).and_then(Message::checked);
        match message.and_then(|message| Ok((message, fields.optional("in_room")?))) {
            Ok((message, in_room)) => Ok(Self { message, id, in_room }),
            Err(cause) => Err(ErrorReply { id, ..refuse(cause) }),
        }
    }
}

impl Message {
    /// Applies the rules that a field's type does not carry.
    fn checked(self) -> Result<Self, String> {
        match &self {
            Self::Create(Create { patient: Some(true), clock: Some(_), .. }) => {
                Err("A `patient` room has no `clock`.".into())
            }
            Self::Create(Create { days: Some(_), patient: None | Some(false), .. }) => {
                Err("Only a `patient` room has `days`.".into())
            }
            Self::Create(Create { opponent: Some(_), public: Some(true), .. }) => {
                Err("A room with an `opponent` cannot be `public`.".into())
            }
            Self::Create(Create { new_token: Some(secret), .. })
            | Self::Join(Join { new_token: Some(secret), .. })
            | Self::Enter(Enter { new_token: Some(secret), .. })
            | Self::Quick(Quick { new_token: Some(secret), .. })
                if !secret.is_fit_secret() =>
            {
                Err("`new_token` must have 22 to 128 characters.".into())
            }
            Self::Hello(Hello { key, .. }) if !key.is_fit_secret() => {
                Err("`key` must have 22 to 128 characters.".into())
            }
            Self::Wall(Wall { rooms }) if rooms.len() > Wall::MOST_ROOMS => {
                Err(format!("`rooms` may name {} rooms at most.", Wall::MOST_ROOMS))
            }
            _ => Ok(self),
        }
    }
}
