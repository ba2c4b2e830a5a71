//! Everything that anyone has seen of one room.

use std::collections::BTreeMap;
use std::sync::Mutex;

use connect4_bots::protocol::{FinishedGame, Game, GameResult, Offer, RoomCode, State};
use connect4_tests::Server;

pub(super) struct Ledger {
    pub(super) room: RoomCode,
    versions: Mutex<BTreeMap<u64, Facts>>,
}

/// The part of a state that is stored.
#[derive(Clone, Debug, PartialEq)]
struct Facts {
    game: u32,
    moves: Game,
    result: Option<GameResult>,
    offer: Option<Offer>,
    wins: [Option<u32>; 2],
}

impl Ledger {
    pub(super) fn new(first: &State) -> Self {
        Self { room: first.room, versions: Mutex::new([(first.version, Facts::of(first))].into()) }
    }

    pub(super) fn latest_version(&self) -> u64 {
        *self.versions.lock().unwrap().last_key_value().unwrap().0
    }

    /// Checks that `state` belongs to the same history as all others. Says whether it is new.
    pub(super) fn record(&self, state: &State) -> bool {
        let (room, version, facts) = (self.room, state.version, Facts::of(state));
        let (same, before, after) = {
            let mut versions = self.versions.lock().unwrap();
            let before = versions.range(..version).next_back().map(|(_, facts)| facts.clone());
            let after = versions.range(version + 1..).next().map(|(_, facts)| facts.clone());
            (versions.insert(version, facts.clone()), before, after)
        };
        assert_eq!(state.room, room);
        assert_eq!(same.as_ref().unwrap_or(&facts), &facts, "room {room} reused version {version}");
        for (earlier, later) in
            [before.as_ref().zip(Some(&facts)), Some(&facts).zip(after.as_ref())]
                .into_iter()
                .flatten()
        {
            assert!(earlier.leads_to(later), "room {room}: {earlier:?} cannot lead to {later:?}");
        }
        same.is_none()
    }

    /// Checks the room and each of its games against the store. Gives the number of results.
    pub(super) async fn audit(&self, server: &Server) -> u32 {
        let path = format!("/api/rooms/{}", self.room);
        let stored: State = serde_json::from_value(server.get(&path).await.json()).unwrap();
        assert!(
            stored.version >= self.latest_version(),
            "{path} lost version {}",
            self.latest_version()
        );
        self.record(&stored);

        // Each version leads to the next, so the last one of a game stands for them all.
        let versions = self.versions.lock().unwrap().clone();
        let games: BTreeMap<u32, Facts> =
            versions.into_values().map(|facts| (facts.game, facts)).collect();
        let results = stored.game - u32::from(stored.result.is_none());
        for number in 1..=results {
            let reply = server.get(&format!("{path}/games/{number}")).await;
            assert_eq!(reply.status, 200, "{path} lost game {number}");
            let FinishedGame { moves, result, .. } = serde_json::from_value(reply.json()).unwrap();
            let seen = &games[&number];
            assert_eq!(
                (&seen.moves, &seen.result),
                (&moves, &Some(result)),
                "{path}, game {number}"
            );
        }
        results
    }
}

impl Facts {
    fn of(state: &State) -> Self {
        let wins = state.players.each_ref().map(|player| player.as_ref().map(|player| player.wins));
        Self {
            game: state.game,
            moves: state.moves,
            result: state.result.clone(),
            offer: state.offer,
            wins,
        }
    }

    /// No move is taken back, and no result is changed.
    fn leads_to(&self, later: &Self) -> bool {
        if self.game != later.game {
            self.game < later.game
        } else if self.result.is_some() {
            (&self.moves, &self.result, self.wins) == (&later.moves, &later.result, later.wins)
        } else {
            later.moves.as_str().starts_with(self.moves.as_str())
        }
    }
}
