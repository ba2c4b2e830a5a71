//! Everything that anyone has seen of one room.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use connect4_bots::protocol::{
    FinishedGame, Game, GameResult, Offer, OfferKind, RoomCode, SeatRating, State,
};
use connect4_tests::Server;

use crate::proof::ratings::GameId;

pub(super) struct Ledger {
    pub(super) room: RoomCode,
    /// Whether its players ever agree to a takeback.
    pub(super) takes_back: bool,
    versions: Mutex<BTreeMap<u64, Facts>>,
}

/// The part of a state that is stored.
#[derive(Clone, Debug, PartialEq)]
struct Facts {
    version: u64,
    game: u32,
    moves: Game,
    result: Option<GameResult>,
    offer: Option<Offer>,
    wins: [Option<u32>; 2],
    /// As the result has left them.
    ratings: Option<[Option<SeatRating>; 2]>,
}

/// What the audits have found, which shows that the trial did reach each feature.
#[derive(Debug, Default)]
pub(super) struct Totals {
    pub(super) results: u32,
    pub(super) pops: usize,
    pub(super) swaps: usize,
    pub(super) takebacks: usize,
    pub(super) rated: BTreeSet<GameId>,
}

impl Ledger {
    pub(super) fn new(first: &State, takes_back: bool) -> Self {
        Self {
            room: first.room,
            takes_back,
            versions: Mutex::new([(first.version, Facts::of(first))].into()),
        }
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
            assert!(
                earlier.leads_to(later, self.takes_back),
                "room {room}: {earlier:?} cannot lead to {later:?}"
            );
        }
        same.is_none()
    }

    /// Checks the room and each of its games against the store.
    pub(super) async fn audit(&self, server: &Server, totals: &mut Totals) {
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
        let steps = versions.values().zip(versions.values().skip(1));
        totals.takebacks +=
            steps.filter(|(it, next)| it.game == next.game && it.moves_lost_by(next) > 0).count();
        let games: BTreeMap<u32, Facts> =
            versions.into_values().map(|facts| (facts.game, facts)).collect();
        let results = stored.game - u32::from(stored.result.is_none());
        for number in 1..=results {
            let reply = server.get(&format!("{path}/games/{number}")).await;
            assert_eq!(reply.status, 200, "{path} lost game {number}");
            let FinishedGame { moves, result, ratings, .. } =
                serde_json::from_value(reply.json()).unwrap();
            let seen = &games[&number];
            assert_eq!(
                (&seen.moves, &seen.result, seen.ratings),
                (&moves, &Some(result), ratings),
                "{path}, game {number}"
            );
            totals.results += 1;
            totals.pops += moves.moves().filter(|it| it.is_pop()).count();
            totals.swaps += usize::from(moves.is_swapped());
            totals.rated.extend(stored.rated.then(|| (self.room.to_string(), number.into())));
        }
    }
}

impl Facts {
    fn of(state: &State) -> Self {
        let wins = state.players.each_ref().map(|player| player.as_ref().map(|player| player.wins));
        Self {
            version: state.version,
            game: state.game,
            moves: state.moves,
            result: state.result.clone(),
            offer: state.offer,
            wins,
            ratings: state.result.as_ref().and(state.ratings),
        }
    }

    /// No result changes, no swap is undone, and no move comes or goes without a version for it.
    fn leads_to(&self, later: &Self, takes_back: bool) -> bool {
        if self.game != later.game {
            return self.game < later.game;
        }
        if self.result.is_some() {
            return (&self.moves, &self.result, self.wins, self.ratings)
                == (&later.moves, &later.result, later.wins, later.ratings);
        }
        let (steps, lost) = ((later.version - self.version) as usize, self.moves_lost_by(later));
        // A takeback needs an offer and an answer, and takes a move with any reply to it.
        let is_offered = self.offer.is_some_and(|offer| offer.kind == OfferKind::Takeback);
        let takebacks = if takes_back { (steps + usize::from(is_offered)) / 2 } else { 0 };
        // A balanced opening comes with the guest.
        let kept = (self.moves.ply() - lost).max(later.moves.opening());
        lost <= 2 * takebacks
            && later.moves.ply() <= kept + steps
            && (later.moves.is_swapped() || !self.moves.is_swapped())
    }

    fn moves_lost_by(&self, later: &Self) -> usize {
        let pairs = self.moves.moves().zip(later.moves.moves());
        self.moves.ply() - pairs.take_while(|(old, new)| old == new).count()
    }
}
