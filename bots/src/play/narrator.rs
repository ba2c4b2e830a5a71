//! Prints the bot's games as they go.

use connect4_bots_common::terminal::say;
use connect4_protocol::{GameResult, Reason, RoomCode, Seat, State};

pub(super) struct Narrator {
    tells_moves: bool,
    told: Option<Told>,
}

/// The game that has been announced, and how much of it has.
#[derive(Clone, Copy)]
struct Told {
    game: (RoomCode, u32),
    moves: usize,
    result: bool,
}

impl Narrator {
    pub(super) fn of_every_move() -> Self {
        Self { tells_moves: true, told: None }
    }

    /// For many games: only the start and the end of each, after its room's code.
    pub(super) fn of_results() -> Self {
        Self { tells_moves: false, told: None }
    }

    /// Says what is new in `state`.
    pub(super) fn tell(&mut self, state: &State) {
        let [Some(first), Some(second)] = &state.players else { return };
        let (names, game) = ([first.name.as_str(), second.name.as_str()], (state.room, state.game));
        let place = if self.tells_moves { String::new() } else { format!("{}: ", state.room) };
        let told = self.told.filter(|told| told.game == game).unwrap_or_else(|| {
            say(&format!("{place}Game {}: {} against {}", state.game, names[0], names[1]));
            Told { game, moves: 0, result: false }
        });
        let result = state.result.as_ref().filter(|_| !told.result);
        if self.tells_moves {
            for (ply, column) in state.moves.moves().enumerate().skip(told.moves) {
                say(&format!("{:2}. {} plays {column}", ply + 1, names[ply % 2]));
            }
            for row in state.board.iter().filter(|_| result.is_some()) {
                say(&row.map(|cell| format!(" {}", char::from(cell).escape_debug())).concat());
            }
        }
        if let Some(result) = result {
            say(&format!("{place}{}. Moves: {}", ending(result, names), state.moves));
        }
        self.told =
            Some(Told { game, moves: state.moves.board().ply(), result: state.result.is_some() });
    }
}

fn ending(result: &GameResult, names: [&str; 2]) -> String {
    let how = match result.reason {
        Reason::Four => " with four in a row",
        Reason::Full => " on a full board",
        Reason::Resign => " by resignation",
        Reason::Agreed => " by agreement",
        Reason::Time => " on time",
        Reason::Abandoned => ", as the opponent left",
        Reason::Unknown => "",
    };
    match result.winner.map(Seat::index) {
        Some(winner) => format!("{} wins{how}", names[winner]),
        None if result.reason == Reason::Abandoned => "The game was called off".into(),
        None => format!("A draw{how}"),
    }
}
