//! Whatever is accepted as a room code has one spelling, and every usual form of it gives it back.
#![no_main]

use connect4_protocol::RoomCode;

libfuzzer_sys::fuzz_target!(|typed: &str| {
    let Ok(code) = typed.parse::<RoomCode>() else { return };
    let text = code.as_str();
    assert_eq!(text.len(), 8);
    assert!(text.chars().all(|c| "23456789abcdefghjkmnpqrstuvwxyz".contains(c)));
    let forms = [
        text.to_owned(),
        text.to_uppercase(),
        format!(" {}-{} ", &text[..4], &text[4..]),
        format!("https://example.org/r/{text}?from=chat#board"),
    ];
    for form in forms {
        assert_eq!(form.parse(), Ok(code));
    }
});
