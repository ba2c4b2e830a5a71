//! A report as one page that loads nothing and runs no script.

const STYLE: &str = include_str!("report.css");

/// `style` adds to the look that all reports share. `content` is HTML.
pub fn page(title: &str, style: &str, content: &str) -> String {
    let title = escape(title);
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}{style}</style>
<main>
{content}
</main>
</html>
"#
    )
}

/// `text` as it may stand in HTML or XML, also between double quotes. XML cannot hold some
/// characters in any spelling, so those are left out.
pub fn escape(text: &str) -> String {
    let is_unfit =
        |it: char| it.is_control() && it != '\n' || matches!(it, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_unfit, "");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
