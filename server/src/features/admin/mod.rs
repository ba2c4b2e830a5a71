//! What an operator can do on a live server: find a name or a line, and close its room for good.

mod disk;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use connect4_protocol::{
    ErrorCode, ErrorReply, Findings, Found, FoundInEvent, FoundListing, RoomCode, Seat,
};
use tokio::time::timeout;

use crate::domain::conversation::Conversation;
use crate::domain::event::{Entrant, Head};
use crate::domain::player::PlayerId;
use crate::domain::room::{Person, Room, record};
use crate::live::{Live, in_time, unavailable};
use crate::store::{EventRecord, GAMES_PER_WRITE, GameNames, Leaderboards, Store};

const ROWS_PER_READ: u32 = 500;
const MOST_FOUND: usize = 1000;
const MOST_LINES_PER_ROOM: usize = 3;
/// Longer than one step may take, so that a store which hangs is reported as such.
const LONGEST_WAIT: Duration = Duration::from_secs(7);

#[derive(Clone)]
pub(crate) struct Admin {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) live: Live,
    /// Present for a SQLite store.
    pub(crate) store_file: Option<PathBuf>,
}

/// By seat. A room that waits has no second.
type Names = [Option<String>; 2];

/// Each room is listed once, with the first names in it that matched.
struct Search {
    text: String,
    found: BTreeMap<RoomCode, Names>,
}

impl Admin {
    /// It reads every room and game, since no index finds a part of a name in any letter case.
    pub(crate) async fn find(&self, text: &str) -> Result<Findings, ErrorReply> {
        let mut search = Search { text: fold_case(text), found: BTreeMap::new() };
        let mut after = None;
        while !search.is_full() {
            let rooms = self.live.ask(self.store.rooms_after(after, ROWS_PER_READ)).await?;
            let Some(&(last, _)) = rooms.last() else { break };
            after = Some(last);
            for (code, stored) in rooms {
                if let Some(room) = record::decode_room(&stored).ok().filter(|it| !it.is_closed()) {
                    search.consider(code, names_in(&room));
                }
            }
        }
        let mut after = None;
        while !search.is_full() {
            let games = self.live.ask(self.store.games_after(after, ROWS_PER_READ)).await?;
            let Some(last) = games.last() else { break };
            after = Some((last.code, last.number));
            games
                .into_iter()
                .for_each(|GameNames { code, names, .. }| search.consider(code, names));
        }
        let mut events = self.find_in_events(&search.text).await?;
        let mut listings = self.find_in_listings(&search.text).await?;
        let more = search.is_full() || events.len().max(listings.len()) > MOST_FOUND;
        events.truncate(MOST_FOUND);
        listings.truncate(MOST_FOUND);
        let rooms = search.found.into_iter().map(|(room, players)| Found {
            room,
            players,
            lines: Vec::new(),
        });
        Ok(Findings { rooms: rooms.take(MOST_FOUND).collect(), events, listings, more })
    }

    /// Adds the rooms whose players have said this text. It reads every chat.
    pub(crate) async fn find_in_chat(
        &self,
        text: &str,
        findings: &mut Findings,
    ) -> Result<(), ErrorReply> {
        let (text, mut after) = (fold_case(text), None);
        let matches = |line: &str| fold_case(line).contains(&text);
        loop {
            let chats = self.live.ask(self.store.chats_after(after, ROWS_PER_READ)).await?;
            let Some(&(last, _)) = chats.last() else { return Ok(()) };
            after = Some(last);
            for (code, chat) in chats {
                let chat = Conversation::decode(&chat).ok().filter(|it| it.has_text(matches));
                let Some(chat) = chat else { continue };
                let stored = self.live.ask(self.store.room(code)).await?;
                let room = stored.and_then(|it| record::decode_room(&it.record).ok());
                let Some(room) = room.filter(|it| !it.is_closed()) else { continue };
                let mut lines = chat.lines_after(0, &room);
                lines.retain(|line| matches(line.text.as_str()));
                lines.drain(..lines.len().saturating_sub(MOST_LINES_PER_ROOM));
                match findings.rooms.binary_search_by_key(&code, |it| it.room) {
                    _ if lines.is_empty() => {}
                    Ok(index) => findings.rooms[index].lines = lines,
                    Err(_) if findings.rooms.len() >= MOST_FOUND => {
                        findings.more = true;
                        return Ok(());
                    }
                    Err(index) => {
                        let found = Found { room: code, players: names_in(&room), lines };
                        findings.rooms.insert(index, found);
                    }
                }
            }
        }
    }

    /// Says whether all is gone. Deleting many games outlasts the call, and goes on by itself.
    pub(crate) async fn close(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        let admin = self.clone();
        let work = tokio::spawn(async move { admin.close_and_purge(code).await });
        let Ok(ended) = timeout(LONGEST_WAIT, work).await else { return Ok(false) };
        ended.map_err(|_| unavailable())?.map(|()| true)
    }

    /// The room goes first, so that no more games end in it. A repeat finishes a failed attempt.
    async fn close_and_purge(&self, code: RoomCode) -> Result<(), ErrorReply> {
        let mut found = in_time(self.close_room(code)).await?;
        let today = self.live.clock.date_surely_past();
        while self.live.ask(self.store.purge(code, today, GAMES_PER_WRITE)).await? > 0 {
            found = true;
        }
        if !found {
            return Err(ErrorReply::new(
                ErrorCode::NoRoom,
                "No room, game or event has that code.",
            ));
        }
        tracing::info!(room = %code, "closed by the operator");
        Ok(())
    }

    /// Says whether there was such a room.
    async fn close_room(&self, code: RoomCode) -> Result<bool, ErrorReply> {
        let rooms = &self.live.rooms;
        match rooms.find(code).await {
            Ok(Some(room)) => room.close().await.map(|()| true),
            Ok(None) => Ok(false),
            Err(_) if rooms.discard_if_damaged(code).await? => Ok(true),
            Err(error) => Err(error),
        }
    }

    async fn find_in_events(&self, text: &str) -> Result<Vec<FoundInEvent>, ErrorReply> {
        let named = |EventRecord { code, number, record }| {
            let name = match number {
                0 => Head::decode(&record).ok()?.name.as_str().to_owned(),
                _ => {
                    let entrant = Entrant::decode(&record).ok().filter(|it| !it.is_removed())?;
                    entrant.name.as_str().to_owned()
                }
            };
            Some(FoundInEvent { event: code, entrant: (number > 0).then_some(number), name })
        };
        let (mut found, mut after) = (Vec::new(), None);
        while found.len() <= MOST_FOUND {
            let records =
                self.live.ask(self.store.event_records_after(after, ROWS_PER_READ)).await?;
            let Some(last) = records.last() else { break };
            after = Some((last.code, last.number));
            let names = records.into_iter().filter_map(named);
            found.extend(names.filter(|it| fold_case(&it.name).contains(text)));
        }
        Ok(found)
    }

    async fn find_in_listings(&self, text: &str) -> Result<Vec<FoundListing>, ErrorReply> {
        let (mut found, mut after) = (Vec::new(), PlayerId([0; 16]));
        while found.len() <= MOST_FOUND {
            let mut listings =
                self.live.ask(self.store.listings_after(after, ROWS_PER_READ)).await?;
            let Some(&(last, _)) = listings.last() else { break };
            after = last;
            listings.retain(|(_, name)| fold_case(name.as_str()).contains(text));
            found.extend(listings.iter().map(|(player, name)| FoundListing {
                player: player.to_string(),
                name: name.as_str().to_owned(),
            }));
        }
        Ok(found)
    }
}

impl Search {
    fn consider(&mut self, code: RoomCode, names: Names) {
        if names.iter().flatten().any(|name| fold_case(name).contains(&self.text)) {
            self.found.entry(code).or_insert(names);
        }
    }

    fn is_full(&self) -> bool {
        self.found.len() > MOST_FOUND
    }
}

fn names_in(room: &Room) -> Names {
    Seat::BOTH.map(|seat| {
        let person = Person::BOTH.into_iter().find(|&person| room.seat_of(person) == seat)?;
        Some(room.name_of(person)?.as_str().to_owned())
    })
}

/// Going through upper case makes `ß` equal `ss`, and both small sigmas equal.
fn fold_case(text: &str) -> String {
    text.to_lowercase().to_uppercase()
}
