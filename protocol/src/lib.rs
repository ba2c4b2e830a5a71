//! The rules of Connect Four and the messages of the connect4 wire protocol.
//!
//! Nothing here does I/O or reads a clock, so the server, the bots and the browser share it.
//!
//! ```
//! use connect4_protocol::{Game, Seat};
//!
//! let game: Game = "4455667".parse()?;
//! assert_eq!(game.board().winner(), Some(Seat::One));
//! # Ok::<(), connect4_protocol::ParseGameError>(())
//! ```

pub mod csv;
mod rules;
mod wire;

pub use rules::board::{Board, IllegalMove};
pub use rules::column::{Cell, Column, Move};
pub use rules::game::{Ending, Game, ParseGameError, SmallGame};
pub use rules::grid::Grid;
pub use rules::seat::Seat;
pub use rules::size::{BadSize, Size};
pub use rules::variant::{BadRules, Rules, Start};
pub use wire::days::Days;
pub use wire::error::{ErrorCode, ErrorReply};
pub use wire::event;
pub use wire::findings::{Findings, Found, FoundInEvent, FoundListing};
pub use wire::moderation::{
    AdminStatus, EnteredName, NewReport, NewRestriction, Report, Reports, Restriction,
    Restrictions, SeatedName, Writings,
};
pub use wire::notice::{Device, Devices, Notice, NoticeKind};
pub use wire::player::{
    Challenge, Challenger, HeldSeat, History, Opponent, Overview, PlayedGame, Settings, Tally,
};
pub use wire::rating::{
    BoardRating, Career, Careers, HeldBack, Leader, Leaders, PastRating, SeatRating,
};
pub use wire::request;
pub use wire::restricted::Restricted;
pub use wire::room_code::{BadRoomCode, RoomCode};
pub use wire::schema::{Dialect, Schemas, schema};
pub use wire::server::{
    Apart, ChatLine, ChatLog, FinishedGame, Joined, Listing, RoomGames, ServerInfo, ServerMessage,
    WallRooms, Welcome,
};
pub use wire::state::{
    Claim, ClockState, First, FirstMove, GameResult, MoveBy, Offer, OfferKind, Player, Reason,
    State, StateMessage, Status,
};
pub use wire::text::{BadText, ChatText, Name};
pub use wire::time_control::{BadTimeControl, TimeControl};
pub use wire::token::Token;
