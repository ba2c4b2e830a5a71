//! Prints the bot's games as they go.

use std::ops::Range;

use connect4_bots_common::terminal::say;
use connect4_protocol::{Game, GameResult, Reason, RoomCode, Seat, State};

#[derive(Default)]
pub(super) struct Narrator {
    /// The game that has been announced, and how much of it has.
    game: Option<(RoomCode, u32)>,
    moves: usize,
    is_swapped: bool,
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
            let (rules, began) = (state.moves.rules(), usize::from(state.moves.is_swapped()));
            let rules = if rules.is_default() { String::new() } else { format!(" ({rules})") };
            let (first, second) = (names[began], names[1 - began]);
            say(&format!("{place}Game {}: {first} against {second}{rules}", state.game));
            (self.moves, self.is_swapped, self.has_ended) = (0, false, false);
        }
        let result = state.result.as_ref().filter(|_| !self.has_ended);
        if self.tells_moves {
            self.tell_moves(&state.moves, names);
            for row in state.board.rows().filter(|_| result.is_some()) {
                say(&String::from_iter(row.chars().map(|it| format!(" {}", it.escape_debug()))));
            }
        }
        if let Some(result) = result {
            say(&format!("{place}{}. Moves: {}", ending(result, names), state.moves));
        }
        (self.moves, self.has_ended) = (state.moves.ply(), state.result.is_some());
    }

    /// `names` are by the seats as they are now.
    fn tell_moves(&mut self, game: &Game, names: [&str; 2]) {
        if self.moves < game.opening() {
            say(&format!("The opening is {}.", &game.as_str()[..game.opening()]));
        }
        let tell = |plies: Range<usize>| {
            for (ply, chosen) in game.moves().enumerate().take(plies.end).skip(plies.start) {
                // A disc that was swapped was played by whoever has seat 2 now.
                let mover = names[if ply == 0 { game.is_swapped().into() } else { ply % 2 }];
                let verb = if chosen.is_pop() { "pops" } else { "plays" };
                say(&format!("{:2}. {mover} {verb} {}", ply + 1, chosen.column()));
            }
        };
        let from = self.moves.max(game.opening());
        tell(from..1);
        if !std::mem::replace(&mut self.is_swapped, game.is_swapped()) && game.is_swapped() {
            say(&format!("    {} swaps, and takes seat 1 with that disc", names[0]));
        }
        tell(from.max(1)..game.ply());
    }
}

fn ending(result: &GameResult, names: [&str; 2]) -> String {
    let how = match result.reason {
        Reason::Four => " with four in a row",
        Reason::Full => " on a full board",
        Reason::Repetition => " by repetition",
        Reason::Length => " after 400 moves",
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
