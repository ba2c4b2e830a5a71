//! Prints the bot's games as they go.

use connect4_bots_common::terminal::say;
use connect4_protocol::{GameResult, Reason, RoomCode, Seat, State};

#[derive(Default)]
pub(super) struct Narrator {
    /// The game that has been announced, and how much of it has.
    game: Option<(RoomCode, u32)>,
    moves: usize,
    has_ended: bool,
    /// For many games, it tells only the start and the end of each, after its room's code.
    tells_moves: bool,
}

impl Narrator {
    pub(super) fn new(tells_moves: bool) -> Self {
        Self { tells_moves, ..Self::default() }
    }

    /// Says what is new in `state`.
    pub(super) fn tell(&mut self, state: &State) {
        let [Some(first), Some(second)] = &state.players else { return };
        let (names, game) = ([first.name.as_str(), second.name.as_str()], (state.room, state.game));
        let place = if self.tells_moves { String::new() } else { format!("{}: ", state.room) };
        if self.game.replace(game) != Some(game) {
            say(&format!("{place}Game {}: {} against {}", state.game, names[0], names[1]));
            (self.moves, self.has_ended) = (0, false);
        }
        let result = state.result.as_ref().filter(|_| !self.has_ended);
        if self.tells_moves {
            for (ply, column) in
                state.moves.moves().map(|it| it.column()).enumerate().skip(self.moves)
            {
                say(&format!("{:2}. {} plays {column}", ply + 1, names[ply % 2]));
            }
            for row in state.board.rows().filter(|_| result.is_some()) {
                say(&String::from_iter(
                    row.chars().map(|cell| format!(" {}", cell.escape_debug())),
                ));
            }
        }
        if let Some(result) = result {
            say(&format!("{place}{}. Moves: {}", ending(result, names), state.moves));
        }
        (self.moves, self.has_ended) = (state.moves.ply(), state.result.is_some());
    }
}

fn ending(result: &GameResult, names: [&str; 2]) -> String {
    let how = match result.reason {
        Reason::Four => " with four in a row",
        Reason::Full | Reason::Repetition | Reason::Length => " on a full board",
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
