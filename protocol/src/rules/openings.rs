//! The openings of a balanced start.

/// Six discs each. With best play each is a draw, which the side to move can keep in more than one
/// way. No two are the same position or mirror images.
const OPENINGS: &str = include_str!("openings.txt");
const DISCS: usize = 6;
const COUNT: u64 = (OPENINGS.len() / (DISCS + 1)) as u64;

/// The list is shuffled, so numbers that follow on each other give openings that are not alike.
pub(super) fn numbered(number: u64) -> impl Iterator<Item = char> {
    let line = OPENINGS.lines().nth((number % COUNT) as usize).unwrap_or_default();
    let is_mirrored = number / COUNT % 2 == 1;
    line.bytes().map(move |digit| char::from(if is_mirrored { b'7' + b'1' - digit } else { digit }))
}
