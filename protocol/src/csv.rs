//! Writing CSV that a spreadsheet can open safely. The `csv` crate knows nothing of formulas, and
//! would not quote a cell for its semicolon.

const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// The words that a spreadsheet reads as part of a date or a time. Three letters of a month are enough.
const DATE_WORDS: &str = "am pm january february march april may june july august september october \
    november december";

/// One line. Whatever a spreadsheet would run as a formula gets an apostrophe in front.
pub fn line(cells: &[&str]) -> String {
    let cell = |text: &&str| {
        // A negative number is no formula, and must stay a number.
        if is_negative_number(text) {
            return (*text).to_owned();
        }
        // Where a semicolon parts the columns, a spreadsheet splits there in spite of the quotes.
        let guarded = Vec::from_iter(text.split(';').map(guard)).join(";");
        if guarded != *text || text.contains([',', ';', '"', '\n', '\r']) {
            format!("\"{}\"", guarded.replace('"', "\"\""))
        } else {
            guarded
        }
    };
    Vec::from_iter(cells.iter().map(cell)).join(",") + "\r\n"
}

fn is_negative_number(text: &str) -> bool {
    text.starts_with('-') && text.parse::<i32>().is_ok()
}

fn guard(text: &str) -> String {
    let is_formula = text.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS);
    if is_formula { format!("'{text}") } else { text.into() }
}

/// A name or a code. One that a spreadsheet would turn into a number or a date gets an apostrophe
/// in front, since quotes do not prevent that.
pub fn text(text: &str) -> String {
    let lower = text.to_lowercase();
    let is_part_of_a_value = |word: &str| match word {
        "" => true,
        "e" | "t" => !lower.starts_with(word),
        _ => DATE_WORDS.split(' ').any(|it| it == word || word.len() >= 3 && it.starts_with(word)),
    };
    // What begins like a formula gets its apostrophe from `line`.
    let is_value = lower.contains(|it: char| it.is_ascii_digit())
        && (!text.starts_with(FORMULA_SIGNS) || is_negative_number(text))
        && lower.split(|it: char| !it.is_alphabetic()).all(is_part_of_a_value);
    if is_value || lower == "true" || lower == "false" { format!("'{text}") } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_cell_can_start_a_formula() {
        for (text, written) in [
            ("Anne-Marie", "Anne-Marie"),
            ("-162", "-162"),
            ("-1-1", r#""'-1-1""#),
            ("a;b", r#""a;b""#),
            ("=1+1", r#""'=1+1""#),
            ("x;=1+1;", r#""x;'=1+1;""#),
            (r#"x; "@A1"#, r#""x;' ""@A1""#),
        ] {
            assert_eq!(line(&[text, "4453"]), format!("{written},4453\r\n"));
        }
    }

    #[test]
    fn no_name_or_code_passes_for_a_number_or_a_date() {
        for value in
            ["007", "-7", "1/2", "23456e78", "50%", "$5", "May 4", "1 Sept", "3 pm", "true"]
        {
            assert_eq!(text(value), format!("'{value}"));
        }
        for name in ["May", "E4", "Ada 2", "3 Musketeers", "R2-D2", "v59bawqg", "مريم 2", "🙂"]
        {
            assert_eq!(text(name), name);
        }
    }
}
