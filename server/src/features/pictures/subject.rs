//! All that a picture shows, and the words for it.

use connect4_protocol::{FinishedGame, First, Game, GameResult, Reason, Seat, State};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Subject {
    /// By seat. One is absent while the room waits.
    pub(super) names: [Option<String>; 2],
    /// By seat.
    pub(super) bots: [bool; 2],
    pub(super) moves: Game,
    /// The winner, if there is one, and what ended the game.
    pub(super) ending: Option<(Option<Seat>, Reason)>,
}

impl Subject {
    /// The same game after `ply` moves. `None` if it has never had so many.
    pub(crate) fn at(mut self, ply: usize) -> Option<Self> {
        let moves = self.moves.at(ply)?;
        if moves.is_swapped() != self.moves.is_swapped() {
            self.names.reverse();
            self.bots.reverse();
        }
        Some(if moves == self.moves { self } else { Self { moves, ending: None, ..self } })
    }

    pub(crate) fn title(&self) -> String {
        let marked = |seat: Seat| {
            let mark = if self.bots[seat.index()] { " [bot]" } else { "" };
            Some(format!("{}{mark}", self.names[seat.index()].as_ref()?))
        };
        match Seat::BOTH.map(marked) {
            [Some(first), Some(second)] => format!("{first} vs {second} · Connect Four"),
            [Some(host), None] | [None, Some(host)] => format!("Play Connect Four with {host}"),
            [None, None] => "Connect Four".into(),
        }
    }

    /// How the game stands. It speaks of colours, since the names may be equal or misleading.
    pub(crate) fn caption(&self) -> String {
        let colour = |seat| if seat == Seat::One { "Red" } else { "Black" };
        match self.ending {
            None if self.is_waiting() => "Waiting for an opponent".into(),
            None => format!("{} to move", colour(self.moves.board().turn())),
            Some((Some(winner), reason)) => {
                let how = match reason {
                    Reason::Four => " with four in a row",
                    Reason::Resign => " by resignation",
                    Reason::Time => " on time",
                    Reason::Abandoned => " after the opponent stopped",
                    _ => "",
                };
                format!("{} won{how}", colour(winner))
            }
            Some((None, Reason::Abandoned)) => "The game was called off".into(),
            Some((None, Reason::Agreed)) => "A tie, by agreement".into(),
            Some((None, Reason::Repetition)) => "A tie, by repetition".into(),
            Some((None, Reason::Length)) => format!("A tie, after {} moves", Game::LONGEST),
            Some((None, _)) => "A tie: the board is full".into(),
        }
    }

    /// The rules, unless they are the ordinary ones.
    pub(crate) fn variant(&self) -> Option<String> {
        Some(self.moves.rules()).filter(|rules| !rules.is_default()).map(|rules| rules.to_string())
    }

    /// The winner or, during play, whoever is to move.
    pub(super) fn in_focus(&self) -> Option<Seat> {
        match self.ending {
            Some((winner, _)) => winner,
            None => (!self.is_waiting()).then(|| self.moves.board().turn()),
        }
    }

    fn is_waiting(&self) -> bool {
        self.names.contains(&None)
    }
}

impl From<State> for Subject {
    fn from(state: State) -> Self {
        let mut names = state.players.map(|player| Some(player?.name.as_str().to_owned()));
        let mut bots = state.bots.unwrap_or_default();
        // The host waits in seat 1, but is shown with the colour that they will have.
        if state.first == Some(First::Guest) {
            names.reverse();
            bots.reverse();
        }
        Self { names, bots, moves: state.moves, ending: state.result.map(ending) }
    }
}

impl From<FinishedGame> for Subject {
    fn from(game: FinishedGame) -> Self {
        let names = game.players.map(|name| Some(name.as_str().to_owned()));
        let bots = game.bots.unwrap_or_default();
        Self { names, bots, moves: game.moves, ending: Some(ending(game.result)) }
    }
}

fn ending(result: GameResult) -> (Option<Seat>, Reason) {
    (result.winner, result.reason)
}
