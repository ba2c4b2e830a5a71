//! Numbers and text for people to read.

/// With a comma between thousands.
pub fn count(number: u64) -> String {
    thousands::Separable::separate_with_commas(&number)
}

/// With about three significant digits.
pub fn number(value: f64) -> String {
    match value {
        99.95.. => count(value.round() as u64),
        9.995.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

pub fn millis(ms: f64) -> String {
    if ms >= 1000.0 { format!("{} s", number(ms / 1000.0)) } else { format!("{} ms", number(ms)) }
}

/// A round time such as an axis bears, with no trailing zeros.
pub fn bound(ms: f64) -> String {
    if ms >= 1000.0 { format!("{} s", round(ms / 1000.0)) } else { format!("{} ms", round(ms)) }
}

/// To three decimal places.
pub fn round(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

pub fn plural(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}
