//! Sizes, rules and finished games that are accepted survive a round trip.

use connect4_protocol::{FinishedGame, Rules, Size};

pub(crate) fn check(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    if let Ok(size) = text.parse::<Size>() {
        assert_eq!(size.to_string().parse(), Ok(size));
    }
    if let Ok(rules) = serde_json::from_str::<Rules>(text) {
        assert_eq!(Rules::new(rules.size(), rules.pop_out(), rules.start()), Ok(rules));
        let written = serde_json::to_string(&rules).expect("rules are JSON");
        assert_eq!(serde_json::from_str(&written).ok(), Some(rules));
    }
    if let Ok(game) = serde_json::from_str::<FinishedGame>(text) {
        let written = serde_json::to_string(&game).expect("a game is JSON");
        assert_eq!(serde_json::from_str(&written).ok(), Some(game));
    }
}
