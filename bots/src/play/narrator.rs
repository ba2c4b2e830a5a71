//! Prints the bot's game as it goes.

use std::io::{self, Write};

use connect4_protocol::{GameResult, Reason, Seat, State, Status};

use crate::client::endpoint::Endpoint;

pub(super) struct Narrator {
    /// The game that has been announced, and how many of its moves have.
    told: Option<(u32, usize)>,
}

impl Narrator {
    pub(super) fn new(server: &Endpoint, state: &State) -> Self {
        let narrator = Self { told: None };
        narrator.say(&format!("In room {}/r/{}", server.site(), state.room));
        if state.status == Status::Waiting {
            narrator.say("Waiting for an opponent.");
        }
        narrator
    }

    /// Says what is new in `state`.
    pub(super) fn tell(&mut self, state: &State) {
        let [Some(first), Some(second)] = &state.players else { return };
        let names = [first.name.as_str(), second.name.as_str()];
        let told = match self.told {
            Some((game, moves)) if game == state.game => moves,
            _ => {
                self.say(&format!("Game {}: {} against {}", state.game, names[0], names[1]));
                0
            }
        };
        for (ply, column) in state.moves.moves().enumerate().skip(told) {
            self.say(&format!("{:2}. {} plays {column}", ply + 1, names[ply % 2]));
        }
        self.told = Some((state.game, state.moves.board().ply()));
        if let Some(result) = &state.result {
            for row in state.board {
                self.say(&row.map(|cell| format!(" {}", char::from(cell).escape_debug())).concat());
            }
            self.say(&format!("{}. Moves: {}", ending(result, names), state.moves));
        }
    }

    /// A closed pipe is no reason to leave an opponent alone.
    pub(super) fn say(&self, line: &str) {
        let _ = writeln!(io::stdout(), "{line}");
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
        _ => "",
    };
    match result.winner.map(Seat::index) {
        Some(winner) => format!("{} wins{how}", names[winner]),
        None => format!("A draw{how}"),
    }
}
