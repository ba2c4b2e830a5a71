//! Whatever is accepted as a room code has one spelling, and every usual form of it gives it back.

use connect4_protocol::RoomCode;

pub(crate) fn check(bytes: &[u8]) {
    let Ok(typed) = str::from_utf8(bytes) else { return };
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
}
