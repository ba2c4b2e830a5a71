//! Words as outlines, in the one font that is built in.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use tiny_skia::{Path, PathBuilder};

const UNITS_PER_EM: f32 = 2048.0;
/// Room enough for a character that a viewer of the SVG takes from some other font, in ems.
const UNKNOWN_WIDTH: f32 = 1.25;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(include_bytes!("font/DejaVuSans-Bold.ttf")).expect("the font is sound")
});

/// The words without the symbols that cannot be drawn. `None` if a letter would be missing, or
/// nothing would be left to read.
pub(super) fn drawable(words: &str) -> Option<String> {
    let kept: String = words.chars().filter(|&character| can_draw(character)).collect();
    let lacks_letter = words.chars().any(|it| it.is_alphanumeric() && !can_draw(it));
    (!lacks_letter && outline(&kept).is_some()).then(|| kept.trim().to_owned())
}

/// In ems.
pub(super) fn width(words: &str) -> f32 {
    let width_of = |character| match FONT.glyph_id(character) {
        GlyphId(0) => UNKNOWN_WIDTH,
        glyph => FONT.h_advance_unscaled(glyph) / UNITS_PER_EM,
    };
    words.chars().map(width_of).sum()
}

/// In ems from the start of the baseline, with y pointing down. `None` if nothing shows.
pub(super) fn outline(words: &str) -> Option<Path> {
    let (mut path, mut pen, mut previous) = (PathBuilder::new(), 0.0, None);
    for glyph in words.chars().map(|character| FONT.glyph_id(character)) {
        pen += previous.replace(glyph).map_or(0.0, |before| FONT.kern_unscaled(before, glyph));
        for curve in FONT.outline(glyph).into_iter().flat_map(|outline| outline.curves) {
            trace(&mut path, &curve, pen);
        }
        pen += FONT.h_advance_unscaled(glyph);
    }
    path.finish()
}

fn trace(path: &mut PathBuilder, curve: &OutlineCurve, pen: f32) {
    let x = |point: &ab_glyph::Point| (pen + point.x) / UNITS_PER_EM;
    let y = |point: &ab_glyph::Point| -point.y / UNITS_PER_EM;
    let (OutlineCurve::Line(from, ..)
    | OutlineCurve::Quad(from, ..)
    | OutlineCurve::Cubic(from, ..)) = curve;
    if path.last_point() != Some((x(from), y(from)).into()) {
        path.move_to(x(from), y(from));
    }
    match curve {
        OutlineCurve::Line(_, to) => path.line_to(x(to), y(to)),
        OutlineCurve::Quad(_, via, to) => path.quad_to(x(via), y(via), x(to), y(to)),
        OutlineCurve::Cubic(_, a, b, to) => path.cubic_to(x(a), y(a), x(b), y(b), x(to), y(to)),
    }
}

/// The font has Hebrew, Arabic and N'Ko too, but set from left to right and unjoined they would be
/// nonsense.
fn can_draw(character: char) -> bool {
    let runs_leftwards = matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}');
    !runs_leftwards && FONT.glyph_id(character) != GlyphId(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_drawn_whole_or_without_its_symbols_or_not_at_all() {
        for name in ["Zoë Łukasiewicz", "Nguyễn", "Αριάδνη", "Жанна Їжак", "<b>&\"", "♞"]
        {
            assert_eq!(drawable(name).as_deref(), Some(name));
        }
        assert_eq!(drawable("🦀 Ferris").as_deref(), Some("Ferris"));
        for name in ["小明", "Li 明", "مريم", "שרה", "🦀", "🦀\u{fe0f} 🦀"] {
            assert_eq!(drawable(name), None, "{name}");
        }
    }
}
