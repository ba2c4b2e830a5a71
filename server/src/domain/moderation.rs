//! The people in a room or an event as moderation knows them, and what a report keeps of them.

use std::net::IpAddr;

use connect4_protocol::{
    ChatLine, ChatText, EnteredName, Name, RoomCode, Seat, SeatedName, Writings,
};

use super::conversation::Conversation;
use super::player::{PlayerId, hash};
use super::room::{Person, Room, TokenHash};
use super::seal::{Unreadable, parse, seal, unseal};

const FORMAT: u8 = 1;

/// Where someone is in a room or an event. Unlike a seat, it is theirs for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) code: RoomCode,
    /// In a room, 1 for the host and 0 for the guest. In an event, an entrant's number, or 0 for the organiser.
    pub(crate) number: u32,
}

/// What a restriction can hold for: a player, a place or an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Subject(pub(crate) [u8; 16]);

/// Someone in a room or an event, with all that they have typed there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Participant {
    pub(crate) place: Place,
    pub(crate) player: Option<PlayerId>,
    /// Absent in an event.
    pub(crate) seat: Option<Seat>,
    /// For an organiser, it is the event's.
    pub(crate) name: String,
    /// Each with its number in the conversation.
    pub(crate) lines: Vec<(u32, String)>,
}

/// What a reporter has said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Complaint {
    pub(crate) is_of_event: bool,
    pub(crate) text: String,
}

/// How an operator names one of the participants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    /// A seat, or an entrant's number.
    Number(u32),
    Person(Person),
    Organiser,
}

impl Place {
    pub(crate) fn of(code: RoomCode, person: Person) -> Self {
        Self { code, number: (person == Person::Host).into() }
    }
}

impl Subject {
    /// Without the operator's token, which is never stored, no address can be tried against this.
    pub(crate) fn of_address(address: IpAddr, admin_token: TokenHash) -> Self {
        Self(hash("address", &[admin_token.as_bytes(), address.to_string().as_bytes()]))
    }
}

impl From<PlayerId> for Subject {
    fn from(player: PlayerId) -> Self {
        Self(player.0)
    }
}

impl From<Place> for Subject {
    fn from(Place { code, number }: Place) -> Self {
        Self(hash("place", &[code.as_str().as_bytes(), &number.to_be_bytes()]))
    }
}

impl Participant {
    /// Those who have been erased are left out.
    pub(crate) fn all_in(code: RoomCode, room: &Room, conversation: &Conversation) -> Vec<Self> {
        let lines = conversation.lines_after(0, room);
        let participant = |person| {
            let name = room.name_of(person).filter(|_| !room.is_erased(person))?.as_str().into();
            let seat = Some(room.seat_of(person));
            let own = (0..).zip(&lines).filter(|(_, line)| line.seat == seat);
            let lines = own.map(|(number, line)| (number, line.text.as_str().into())).collect();
            let (place, player) = (Place::of(code, person), room.player_of(person));
            Some(Self { place, player, seat, name, lines })
        };
        [Person::Guest, Person::Host].into_iter().filter_map(participant).collect()
    }

    /// Someone with no key is known only by their place.
    pub(crate) fn subject(&self) -> Subject {
        self.player.map_or(self.place.into(), Subject::from)
    }

    /// `None` in an event.
    pub(crate) fn person(&self) -> Option<Person> {
        self.seat.map(|_| if self.place.number == 1 { Person::Host } else { Person::Guest })
    }

    pub(crate) fn is(&self, who: Who) -> bool {
        match (who, self.seat) {
            (Who::Number(number), Some(seat)) => number == u32::from(u8::from(seat)),
            (Who::Number(number), None) => number > 0 && number == self.place.number,
            (Who::Person(person), _) => self.person() == Some(person),
            (Who::Organiser, seat) => seat.is_none() && self.place.number == 0,
        }
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(FORMAT, &(self.seat, &self.name, &self.lines))
    }

    pub(crate) fn decode(
        place: Place,
        player: Option<PlayerId>,
        record: &[u8],
    ) -> Result<Self, Unreadable> {
        let (seat, name, lines) = parse(unseal(record, FORMAT)?.1)?;
        Ok(Self { place, player, seat, name, lines })
    }
}

impl Complaint {
    pub(crate) fn encode(&self) -> Vec<u8> {
        seal(FORMAT, &(self.is_of_event, &self.text))
    }

    pub(crate) fn decode(record: &[u8]) -> Result<Self, Unreadable> {
        let (is_of_event, text) = parse(unseal(record, FORMAT)?.1)?;
        Ok(Self { is_of_event, text })
    }
}

impl std::str::FromStr for Who {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match &*text.to_ascii_lowercase() {
            "host" => Self::Person(Person::Host),
            "guest" => Self::Person(Person::Guest),
            "organiser" => Self::Organiser,
            number => Self::Number(number.parse().map_err(|_| {
                "A seat is 1, 2, host or guest, and in an event an entrant's number or organiser."
            })?),
        })
    }
}

/// The participants as an operator is shown them.
pub(crate) fn writings(code: RoomCode, is_event: bool, people: &[Participant]) -> Writings {
    let (room, event) = ((!is_event).then_some(code), is_event.then_some(code));
    let (mut writings, mut lines) = (Writings { room, event, ..Writings::default() }, Vec::new());
    for Participant { place, seat, name, lines: own, .. } in people {
        lines.extend(own.iter().filter_map(|(number, text)| {
            let (name, text) = (Name::new(name).ok()?, ChatText::new(text).ok()?);
            Some((number, ChatLine { name, seat: *seat, text }))
        }));
        let name = name.clone();
        match (*seat, place.number) {
            (Some(seat), it) => writings.players.push(SeatedName { seat, host: it == 1, name }),
            (None, 0) => writings.name = Some(name),
            (None, entrant) => writings.entrants.push(EnteredName { entrant, name }),
        }
    }
    writings.players.sort_by_key(|it| it.seat.index());
    lines.sort_by_key(|(number, _)| **number);
    Writings { lines: lines.into_iter().map(|(_, line)| line).collect(), ..writings }
}
