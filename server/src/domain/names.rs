//! Names for a server on which nobody types one.

use connect4_protocol::Name;
use connect4_protocol::event::EventName;

use super::player::PlayerId;

const QUALITIES: [&str; 32] = [
    "Amber", "Bold", "Brave", "Breezy", "Bright", "Calm", "Cheery", "Clever", "Cosmic", "Curious",
    "Daring", "Eager", "Friendly", "Gentle", "Golden", "Happy", "Jolly", "Keen", "Kind", "Lively",
    "Lucky", "Merry", "Mighty", "Nimble", "Noble", "Patient", "Quick", "Quiet", "Silver", "Sunny",
    "Swift", "Wise",
];

const ANIMALS: [&str; 32] = [
    "Alpaca", "Badger", "Bison", "Crane", "Dolphin", "Eagle", "Falcon", "Finch", "Gazelle",
    "Gecko", "Hedgehog", "Heron", "Ibis", "Jaguar", "Koala", "Lark", "Llama", "Lynx", "Marmot",
    "Narwhal", "Ocelot", "Otter", "Owl", "Panda", "Penguin", "Puffin", "Robin", "Seal", "Sparrow",
    "Tiger", "Toucan", "Wombat",
];

/// The name that `seed` stands for or, if that is the opponent's, another.
pub(crate) fn generate(seed: u16, opponent: Option<&Name>) -> Name {
    let name = |number: usize| {
        let (quality, animal) = (number / ANIMALS.len() % QUALITIES.len(), number % ANIMALS.len());
        Name::new(&format!("{} {}", QUALITIES[quality], ANIMALS[animal])).unwrap_or_default()
    };
    let wanted = name(seed.into());
    if Some(&wanted) == opponent { name(usize::from(seed) + 1) } else { wanted }
}

/// A player has the same name everywhere.
pub(crate) fn seed_of(player: PlayerId) -> u16 {
    u128::from_be_bytes(player.0) as u16
}

pub(crate) fn generate_for_event(seed: u16) -> Option<EventName> {
    EventName::new(&format!("{} Cup", generate(seed, None).as_str())).ok()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_pair_of_words_is_a_name_and_none_is_the_opponents() {
        let names = Vec::from_iter((0..1024).map(|seed| generate(seed, None)));
        assert_eq!(names.iter().map(Name::as_str).collect::<HashSet<_>>().len(), 1024);
        for (seed, name) in (0..).zip(&names) {
            assert_ne!(name, &Name::default());
            assert_ne!(&generate(seed, Some(name)), name);
        }
    }
}
