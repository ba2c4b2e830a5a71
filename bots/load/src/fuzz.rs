//! The fuzz target for what the load tool is given. Not a stable interface.

use std::fs;
use std::path::Path;
use std::time::Duration;

use connect4_protocol::Rules;

use crate::headers::Headers;
use crate::report::Baseline;
use crate::stages::Stages;

/// Reads the bytes as `--stages`, as a `--header` and as the file of `--baseline`.
pub fn load(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    if let Ok(stages) = text.parse::<Stages>() {
        let written = stages.to_string();
        assert_eq!(written.parse::<Stages>().map(|it| it.to_string()), Ok(written));
        let last_game = stages.shift(stages.peak() - 1, Duration::ZERO);
        assert!(last_game.is_none_or(|(start, _)| start <= stages.length()));
    }
    header(&text);

    fs::write("baseline", bytes).expect("the folder is writable");
    if let Ok(baseline) = Baseline::read(Path::new("baseline"), Rules::default()) {
        baseline.compare(&serde_json::from_slice(bytes).unwrap_or_default(), Some(0.1));
    }
}

/// The first line is the header. A server's words that quote its value must not show it.
fn header(text: &str) {
    let (line, words) = text.split_once('\n').unwrap_or((text, ""));
    let Ok(headers) = Headers::read(&[line.into()]) else { return };
    headers.hide_in(words);
    for (name, value) in &headers.0 {
        let value = value.to_str().expect("only ASCII is accepted");
        if value.len() >= 6 && name != "host" && name != "origin" {
            assert_eq!(headers.hide_in(value), "[hidden]");
        }
    }
}
