//! Reads move strings as people type them and as editors and spreadsheets save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use connect4_protocol::{Game, ParseGameError};

/// Every script in a file. The error names the file, the line and the move.
pub(crate) fn read(path: &Path) -> Result<Vec<Game>, String> {
    let scripts = File::open(path).and_then(|file| parse_all(BufReader::new(file)));
    scripts.map_err(|cause| format!("{}: {cause}", path.display()))
}

/// One line's moves. Separators between digits and a `#` comment are passed over.
pub(crate) fn parse(line: &str) -> Result<Game, ParseGameError> {
    without_comment(line).chars().filter(|&c| !is_filler(c)).collect::<String>().parse()
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

pub(crate) fn is_filler(character: char) -> bool {
    // A byte-order mark can begin any line of files that were joined. Old DOS files end in Ctrl-Z.
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{feff}' | '\u{1a}')
}

/// Calls `visit` with each line and its number, as soon as it has been read.
pub(crate) fn each_line(
    mut input: impl BufRead,
    mut visit: impl FnMut(usize, &str) -> io::Result<()>,
) -> io::Result<()> {
    let mut numbers = 1..;
    let mut visit_all = |text: &str| {
        let lines = text.trim_end_matches('\r').split('\r');
        lines.zip(&mut numbers).try_for_each(|(line, number)| visit(number, line))
    };
    // Windows PowerShell writes UTF-16. Other encodings differ from UTF-8 only within comments.
    let unit = match input.fill_buf()? {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => u16::from_be_bytes,
        _ => {
            return input
                .split(b'\n')
                .try_for_each(|line| visit_all(&String::from_utf8_lossy(&line?)));
        }
    };
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).split('\n').try_for_each(visit_all)
}

fn parse_all(input: impl BufRead) -> io::Result<Vec<Game>> {
    let mut scripts = Vec::new();
    each_line(input, |number, line| {
        let script =
            parse(line).map_err(|error| io::Error::other(format!("line {number}: {error}")))?;
        scripts.extend((script != Game::default()).then_some(script));
        Ok(())
    })?;
    if scripts.is_empty() {
        return Err(io::Error::other(
            "there is no script in it; write one game a line, such as 4455667",
        ));
    }
    Ok(scripts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Vec<String>, String> {
        Ok(parse_all(bytes)
            .map_err(|error| error.to_string())?
            .iter()
            .map(Game::to_string)
            .collect())
    }

    #[test]
    fn every_way_of_saving_gives_the_same_scripts() {
        let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            "\u{feff}4455667\r\n123\r\n".encode_utf16().flat_map(unit).collect()
        };
        let files: [&[u8]; 8] = [
            b"4455667\n123",
            b"\xef\xbb\xbf# openings\r\n\r\n4455667\r\n  \r\n123 # short\r\n",
            b"4 4 5 5\t6 6 7\r1, 2, 3\r",
            b"4;4;5;5;6;6;7\n;;;;;;\n\"1\";\"2\";\"3\";;;;\n",
            b"# caf\xe9\n4455667\n\xef\xbb\xbf123\n\x1a",
            "44\u{a0}55\u{a0}667\r\r\n123".as_bytes(),
            &utf16(u16::to_le_bytes),
            &utf16(u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(read(file).unwrap(), ["4455667", "123"], "{file:?}");
        }
    }

    #[test]
    fn an_illegal_script_is_refused_with_its_line_and_move() {
        for (file, refusal) in [
            ("# a\r\n\r\n1 1 1 1 1 1 1", "line 3: move 7 is illegal: column 1 is full"),
            ("44\r44556677", "line 2: move 8 is illegal: the game is already over"),
            ("4,0", "line 1: move 2 is '0', not a column from 1 to 7"),
        ] {
            assert_eq!(read(file.as_bytes()).unwrap_err(), refusal);
        }
        assert!(read(b"# nothing\n").unwrap_err().contains("no script"));
    }
}
