//! A program written against version 0.1.0 of the public crates. If it stops compiling, so do other
//! people's programs: mend the crate, and never change this file.
//!
//! It builds by literal whatever can be, matches exhaustive enums with no wildcard, and names each
//! function with its signature and each type with its traits.
#![allow(clippy::type_complexity)]

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::process::ExitCode;
use std::str::FromStr;

use connect4_bots::{Client, Error};
use connect4_client::{File, Template};
use connect4_engine::{BadBook, Cancelled, Engine, Level, MOVE_BOOK, SCORE_BOOK, UnknownLevel};
use connect4_protocol::{
    BadRoomCode, BadText, BadTimeControl, Board, Cell, ChatLine, ChatText, Claim, ClientMessage,
    ClockState, Column, ErrorCode, ErrorReply, FinishedGame, Game, GameResult, IllegalMove, Joined,
    Listing, Name, Offer, OfferKind, ParseGameError, Player, Reason, Request, RoomCode, Seat,
    ServerMessage, State, Status, TimeControl, Token,
};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Number, Value};

/// Compiles only if each of the types has all of the traits.
macro_rules! implement {
    ([$($types:ty),+]: $($traits:tt)+) => {{
        fn check<T: Send + Sync + Unpin + 'static + $($traits)+>() {}
        $(check::<$types>();)+
    }};
}

#[test]
fn client_messages_built_by_literal_are_read_back() {
    let (name, room) = (Some(Name::default()), String::from("k7m2xq9d"));
    let (clock, game) = (TimeControl::new(180, 2).ok(), Some(1_i64));
    let (token, new_token) = (None::<Token>, Some(Token::new("a".repeat(22))));
    for message in [
        ClientMessage::Create { name: name.clone(), clock, public: Some(true) },
        ClientMessage::Join { room: room.clone(), name: name.clone(), token, new_token },
        ClientMessage::Watch { room, name: name.clone() },
        ClientMessage::Quick { name, clock },
        ClientMessage::Move { column: 4_i64, game, ply: Some(0_i64) },
        ClientMessage::Resign { game },
        ClientMessage::Draw { game },
        ClientMessage::Restart { game },
        ClientMessage::Claim { game },
        ClientMessage::Decline,
        ClientMessage::Chat { text: ChatText::new("hello").unwrap() },
        ClientMessage::Lobby,
        ClientMessage::Leave,
        ClientMessage::Ping,
    ] {
        let request = Request { message, id: Some(Number::from(7)) };
        assert_eq!(Request::decode(&serde_json::to_string(&request).unwrap()), Ok(request));
    }
}

#[test]
fn server_messages_built_by_literal_are_read_back() {
    let (room, name, seat) = (RoomCode::from_random(1), Name::default(), Some(Seat::One));
    let players = [Some(Player { name: name.clone(), connected: true, wins: 0_u32 }), None];
    let control = TimeControl::new(180, 2).unwrap();
    let clock = Some(ClockState { control, remaining_ms: [1_u64, 2], running: seat });
    let result = GameResult { winner: seat, reason: Reason::Four, line: vec![Cell(1_u8, 1_u8)] };

    let mut state = State::new(room, Game::default());
    (state.room, state.version, state.game, state.status) = (room, 2_u64, 1_u32, Status::Over);
    (state.moves, state.board, state.turn) = (Game::default(), [[b'.'; 7]; 6], seat);
    (state.players, state.spectators, state.clock) = (players.clone(), 3_u32, clock);
    state.offer = Some(Offer { kind: OfferKind::Draw, by: Seat::Two });
    state.claim = Some(Claim { by: Seat::One, in_ms: 5_u64 });
    state.result = Some(result.clone());

    let mut refusal = ErrorReply::new(ErrorCode::Stale, "borrowed");
    (refusal.code, refusal.message) = (ErrorCode::NoRoom, Cow::<'static, str>::from("other"));
    (refusal.id, refusal.retry_after_ms) = (Some(Number::from(1)), Some(1_u64));

    let listing = Listing { room, status: Status::Over, players, spectators: 3_u32, clock };
    assert_eq!(Listing::from(state.clone()), listing);
    for message in [
        ServerMessage::Joined(Joined { room, seat, token: Some(Token::new(String::from("t"))) }),
        ServerMessage::State(state),
        ServerMessage::Chat(ChatLine { name, seat, text: ChatText::new("hello").unwrap() }),
        ServerMessage::Lobby { rooms: vec![listing] },
        ServerMessage::Error(refusal),
        ServerMessage::Error(ErrorReply::new(ErrorCode::Stale, String::from("owned"))),
        ServerMessage::Left,
        ServerMessage::Pong,
        ServerMessage::Unknown,
    ] {
        assert_read_back(&message);
    }
    let (players, moves) = ([Name::default(), Name::default()], Game::default());
    let ended_at = String::from("2026-01-01T00:00:00Z");
    assert_read_back(&FinishedGame { room, game: 1_u32, players, moves, result, ended_at });
}

fn assert_read_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    assert_eq!(&serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(), value);
}

// The rest has only to compile.

const _EXHAUSTIVE_ENUMS: fn(Seat, Status, OfferKind, IllegalMove, ParseGameError, BadText) =
    |seat, status, kind, illegal, unparsed, text| {
        let (Seat::One | Seat::Two) = seat;
        let (Status::Waiting | Status::Playing | Status::Over) = status;
        let (OfferKind::Draw | OfferKind::Restart) = kind;
        let _: Option<Column> = match illegal {
            IllegalMove::GameOver => None,
            IllegalMove::ColumnFull(column) => Some(column),
        };
        let _: (usize, Result<char, IllegalMove>) = match unparsed {
            ParseGameError::NotAColumn { number, found } => (number, Ok(found)),
            ParseGameError::Illegal { number, reason } => (number, Err(reason)),
        };
        let _: [usize; 2] = match text {
            BadText::Empty => [0, 0],
            BadText::TooLong { length, limit } => [length, limit],
        };
    };

const _OTHER_VALUES: fn(fn() -> io::Error, ErrorReply) = |io, refusal| {
    use ErrorCode::*;
    let _ = [BadMessage, NoRoom, RoomFull, BadToken, NotInRoom, NotAPlayer, NotPlaying, Stale];
    let _ = [NotYourTurn, BadColumn, ColumnFull, TooEarly, NoOffer, RateLimited, ServerFull];
    let _ = [Unavailable, Unknown];
    let _ = [Reason::Four, Reason::Full, Reason::Resign, Reason::Agreed, Reason::Time];
    let _ = Reason::Abandoned;
    let _ = [Level::Random, Level::Easy, Level::Medium, Level::Hard, Level::Perfect];
    let _ = [BadBook::Unknown, BadBook::Damaged];
    let _ = [Template::Room, Template::Replay, Template::Missing];
    let _ = (BadRoomCode, BadTimeControl, Cancelled, UnknownLevel);
    let _ = [
        Error::BadUrl,
        Error::BadName(BadText::Empty),
        Error::Resolve(io()),
        Error::Connect(io()),
        Error::Tls(io()),
        Error::Rejected { status: 404_u16 },
        Error::Refused(refusal),
        Error::Closed { code: 1012_u16 },
        Error::Lost(io()),
        Error::Protocol(String::new()),
    ];
};

const _CONSTANTS: ([Column; 7], [Seat; 2], &[Level], [&[u8]; 2]) =
    (Column::ALL, Seat::BOTH, Level::ALL, [MOVE_BOOK, SCORE_BOOK]);

const _CONST_FUNCTIONS: (Option<Column>, u8, usize, Seat, usize, &str) = (
    Column::new(4_i64),
    Column::ALL[0].number(),
    Column::ALL[0].index(),
    Seat::One.other(),
    Seat::One.index(),
    Level::Easy.name(),
);

const _RULES: fn(Board, &Game) = |board, game| {
    let _: fn(Board, Column) -> Result<Board, IllegalMove> = Board::play;
    let _: fn(Board) -> usize = Board::ply;
    let _: fn(Board) -> Seat = Board::turn;
    let _: fn(Board, Column) -> u8 = Board::height;
    let _: fn(Board, Seat) -> u64 = Board::discs;
    let _: fn(Board) -> Option<Seat> = Board::winner;
    let _: fn(Board) -> bool = Board::is_over;
    let _: fn(Board) -> Vec<Cell> = Board::winning_cells;
    let _: fn(Board) -> [[u8; 7]; 6] = Board::rows;
    let _: Box<dyn Iterator<Item = Column> + Send> = Box::new(Board::legal_moves(board));
    let _: fn(&mut Game, Column) -> Result<(), IllegalMove> = Game::play;
    let _: fn(&Game) -> Board = Game::board;
    let _: fn(&Game) -> &str = Game::as_str;
    let _: Box<dyn Iterator<Item = Column> + Send> = Box::new(Game::moves(game));
    let _: fn(i64) -> Option<Column> = Column::new;
    let _: fn(Column) -> u8 = Column::number;
    let _: fn(Column) -> usize = Column::index;
    let _: fn(Seat) -> Seat = Seat::other;
    let _: fn(Seat) -> usize = Seat::index;
};

const _WIRE: fn() = || {
    let _: fn() -> Value = connect4_protocol::schema;
    let _: fn() -> Value = connect4_bots::protocol::schema;
    let _: fn(&str) -> Result<Request, ErrorReply> = Request::decode;
    let _: fn(ErrorCode, Cow<'static, str>) -> ErrorReply = ErrorReply::new;
    let _: fn(RoomCode, Game) -> State = State::new;
    let _: fn(u64) -> RoomCode = RoomCode::from_random;
    let _: fn(&RoomCode) -> &str = RoomCode::as_str;
    let _: fn(&str) -> Result<Name, BadText> = Name::new;
    let _: fn(&Name) -> &str = Name::as_str;
    let _: fn(&str) -> Result<ChatText, BadText> = ChatText::new;
    let _: fn(&ChatText) -> &str = ChatText::as_str;
    let _: fn(u32, u32) -> Result<TimeControl, BadTimeControl> = TimeControl::new;
    let _: [fn(TimeControl) -> u32; 2] = [TimeControl::initial_s, TimeControl::increment_s];
    let _: fn(Box<str>) -> Token = Token::new;
    let _: fn(&Token) -> &str = Token::expose;
};

const _ENGINE: fn(&mut Engine, Board) = |engine, board| {
    let _: [fn(usize) -> Engine; 2] = [Engine::new, Engine::with_books];
    let _: fn(&mut Engine, &[u8]) -> Result<(), BadBook> = Engine::load_book;
    let _: fn(&mut Engine) = Engine::clear;
    let _: fn(&mut Engine, Board) -> i8 = Engine::score;
    let _: fn(&mut Engine, Board, Level, u64) -> Option<Column> = Engine::choose;
    let _: fn(Level) -> &'static str = Level::name;
    let stop: &mut dyn FnMut() -> bool = &mut || false;
    let _: Result<i8, Cancelled> = engine.try_score(board, &mut *stop);
    let _: Result<Option<Column>, Cancelled> = engine.try_choose(board, Level::Easy, 1_u64, stop);
};

const _PAGES: fn(&File) = |file| {
    let _: fn(&str) -> Option<&'static File> = connect4_client::file;
    let _: fn(Template) -> &'static File = Template::file;
    let _: ([&'static str; 2], bool) = ([file.content_type, file.etag], file.immutable);
    let _: [&'static [u8]; 2] = [file.body, file.gzip];
};

const _CLIENT: fn(Client, &str, &State, Token, Request) =
    |mut client, text, state, token, request| {
        fn gives<T>(_: impl Future<Output = Result<T, Error>> + Send) {}
        gives::<Client>(Client::connect(text));
        gives::<State>(client.create(text));
        gives::<State>(client.join(state.room, text));
        gives::<State>(client.resume(state.room, token));
        gives::<State>(client.watch(state.room));
        gives::<State>(client.quick(text));
        gives::<State>(client.enter(ClientMessage::Ping));
        gives::<()>(client.play(state, Column::ALL[0]));
        gives::<()>(client.send(ClientMessage::Ping));
        gives::<()>(client.send(request));
        gives::<ServerMessage>(client.recv());
        gives::<State>(client.next_state());
        gives::<()>(client.close());
        let _: fn(&Client) -> Option<&Joined> = Client::joined;
        let _: fn(&Client) -> Option<Seat> = Client::seat;
        let _: fn() -> ExitCode = connect4_bots::main;
    };

const _TRAITS: fn() = || {
    implement!([Engine]: Sized);
    implement!([Client, Error, File]: Debug);
    implement!([Request, ClientMessage]: Clone + Debug + PartialEq + Serialize + JsonSchema);
    implement!([ServerMessage, State, ErrorReply]: Clone + Debug + PartialEq);
    implement!([Joined, ChatLine, Listing, FinishedGame, Player, GameResult]: Clone + Debug + Eq);
    implement!([Name, ChatText, Token]: Clone + Debug + Eq);
    implement!([Game, Status, ClockState, Offer, OfferKind, Claim, Template]: Copy + Debug + Eq);
    implement!([Board, Seat, Reason, ErrorCode]: Copy + Debug + Eq + Hash);
    implement!([Column, Cell, RoomCode, TimeControl, Level]: Copy + Debug + Ord + Hash);
    implement!([Board, Game, Name, Level]: Default);
    implement!([Column, Game, Seat, RoomCode, ErrorCode, Level]: Display);
    implement!(
        [
            ServerMessage, State, ErrorReply, ErrorCode, Joined, ChatLine, Listing, FinishedGame,
            Player, GameResult, Name, ChatText, Token, Game, Status, ClockState, Offer, OfferKind,
            Claim, Seat, Reason, Cell, RoomCode, TimeControl
        ]: Serialize + DeserializeOwned + JsonSchema
    );
    implement!([Error, ErrorReply]: std::error::Error);
    implement!(
        [
            IllegalMove, ParseGameError, BadText, BadRoomCode, BadTimeControl, BadBook, Cancelled,
            UnknownLevel
        ]: std::error::Error + Copy + Eq
    );
    implement!([Game]: FromStr<Err = ParseGameError> + TryFrom<String, Error = ParseGameError>);
    implement!([RoomCode]: FromStr<Err = BadRoomCode> + TryFrom<String, Error = BadRoomCode>);
    implement!([Level]: FromStr<Err = UnknownLevel>);
    implement!([Name, ChatText]: TryFrom<String, Error = BadText>);
    implement!([Seat]: Into<u8> + TryFrom<u8, Error = &'static str>);
    implement!([Request]: From<ClientMessage>);
    implement!([Listing]: From<State>);
};
