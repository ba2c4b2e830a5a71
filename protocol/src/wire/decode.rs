//! Reads a client's frame one field at a time, so that an error names the field, keeps the `id`
//! and never quotes a value, which could be a token.

use serde::Deserialize;
use serde_json::Number;
use serde_json::value::RawValue;

use crate::{
    BadTimeControl, ChatText, ClientMessage, ErrorCode, ErrorReply, Name, Request, TimeControl,
    Token,
};

type Field<'a> = Option<&'a RawValue>;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Fields<'a> {
    r#type: Field<'a>,
    id: Field<'a>,
    column: Field<'a>,
    game: Field<'a>,
    ply: Field<'a>,
    name: Field<'a>,
    clock: Field<'a>,
    public: Field<'a>,
    room: Field<'a>,
    token: Field<'a>,
    new_token: Field<'a>,
    text: Field<'a>,
}

impl Request {
    /// Reads one text frame, or gives the `bad_message` error that answers it.
    pub fn decode(frame: &str) -> Result<Self, ErrorReply> {
        let refuse = |cause: String| ErrorReply::new(ErrorCode::BadMessage, cause);
        // Serde would also fill a struct from an array.
        if !frame.trim_start().starts_with('{') {
            return Err(refuse("A message must be a JSON object.".into()));
        }
        let fields: Fields<'_> = serde_json::from_str(frame)
            .map_err(|error| refuse(format!("The message is not valid JSON: {error}.")))?;
        let id = whole_number("id", fields.id).map_err(refuse)?;
        match fields.message() {
            Ok(message) => Ok(Self { message, id }),
            Err(cause) => Err(ErrorReply { id, ..refuse(cause) }),
        }
    }
}

impl Fields<'_> {
    fn message(&self) -> Result<ClientMessage, String> {
        let game = || integer("game", self.game);
        let room = || required("room", self.room, string);
        Ok(match required("type", self.r#type, string)?.as_str() {
            "move" => ClientMessage::Move {
                column: required("column", self.column, integer)?,
                game: game()?,
                ply: integer("ply", self.ply)?,
            },
            "create" => ClientMessage::Create {
                name: self.name()?,
                clock: self.clock()?,
                public: typed("public", self.public, "true or false")?,
            },
            "join" => ClientMessage::Join {
                room: room()?,
                name: self.name()?,
                token: string("token", self.token)?.map(Token::new),
                new_token: self.new_token()?,
            },
            "watch" => ClientMessage::Watch { room: room()?, name: self.name()? },
            "quick" => ClientMessage::Quick { name: self.name()?, clock: self.clock()? },
            "resign" => ClientMessage::Resign { game: game()? },
            "draw" => ClientMessage::Draw { game: game()? },
            "restart" => ClientMessage::Restart { game: game()? },
            "claim" => ClientMessage::Claim { game: game()? },
            "decline" => ClientMessage::Decline,
            "chat" => ClientMessage::Chat {
                text: ChatText::new(&required("text", self.text, string)?)
                    .map_err(|fault| format!("`text` {fault}."))?,
            },
            "lobby" => ClientMessage::Lobby,
            "leave" => ClientMessage::Leave,
            "ping" => ClientMessage::Ping,
            _ => return Err(UNKNOWN_TYPE.into()),
        })
    }

    fn name(&self) -> Result<Option<Name>, String> {
        string("name", self.name)?
            .map(|typed| Name::new(&typed).map_err(|fault| format!("`name` {fault}.")))
            .transpose()
    }

    fn clock(&self) -> Result<Option<TimeControl>, String> {
        let Some(raw) = self.clock.map(RawValue::get) else { return Ok(None) };
        match serde_json::from_str(raw) {
            Ok(control) if raw.starts_with('{') => Ok(Some(control)),
            _ => Err(format!("`clock` is wrong: {BadTimeControl}.")),
        }
    }

    fn new_token(&self) -> Result<Option<Token>, String> {
        match string("new_token", self.new_token)? {
            Some(secret) if !(22..=128).contains(&secret.chars().count()) => {
                Err("`new_token` must have 22 to 128 characters.".into())
            }
            secret => Ok(secret.map(Token::new)),
        }
    }
}

const UNKNOWN_TYPE: &str = "`type` must be one of create, join, watch, quick, move, resign, draw, \
    restart, claim, decline, chat, lobby, leave and ping.";

fn required<T>(
    name: &str,
    field: Field<'_>,
    read: fn(&str, Field<'_>) -> Result<Option<T>, String>,
) -> Result<T, String> {
    read(name, field)?.ok_or_else(|| format!("`{name}` is missing."))
}

fn typed<'a, T: Deserialize<'a>>(
    name: &str,
    field: Field<'a>,
    expected: &str,
) -> Result<Option<T>, String> {
    field
        .map(|raw| serde_json::from_str(raw.get()))
        .transpose()
        .map_err(|_| format!("`{name}` must be {expected}."))
}

fn string(name: &str, field: Field<'_>) -> Result<Option<String>, String> {
    typed(name, field, "a string of valid Unicode")
}

fn whole_number(name: &str, field: Field<'_>) -> Result<Option<Number>, String> {
    const EXPECTED: &str = "an integer of at most 64 bits";
    match typed::<Number>(name, field, EXPECTED)? {
        Some(number) if number.is_f64() => Err(format!("`{name}` must be {EXPECTED}.")),
        number => Ok(number),
    }
}

/// Saturates, since a column or a guard above `i64::MAX` is as wrong as `i64::MAX` is.
fn integer(name: &str, field: Field<'_>) -> Result<Option<i64>, String> {
    Ok(whole_number(name, field)?.map(|number| number.as_i64().unwrap_or(i64::MAX)))
}
