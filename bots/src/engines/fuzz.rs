//! The fuzz target for what engines print.

use connect4_protocol::{Game, Rules, Size, Start};

use super::Answer;

/// Plays each line as an engine's answer. One that is accepted must be legal, and be what was said.
pub(crate) fn answers(bytes: &[u8]) {
    let small = Size::new(4, 4).expect("that is a size");
    for rules in [Rules::default(), Rules::new(small, true, Start::Swap).expect("they go together")]
    {
        let mut game = Game::new(rules);
        for line in String::from_utf8_lossy(bytes).lines() {
            let Ok((answer, next)) = Answer::read(line, game) else { continue };
            match answer {
                Answer::Play(chosen) => {
                    assert_eq!(line.trim_start_matches(['+', '0']), chosen.symbol().to_string());
                    game.play(chosen).expect("the move is legal");
                }
                Answer::Swap => game = game.after_swap().expect("the swap is legal"),
                Answer::Tie => assert!(game.can_call_tie()),
            }
            assert_eq!(game, next);
        }
    }
}
