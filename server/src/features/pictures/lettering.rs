//! Words as outlines, in the fonts that are built in.

use std::sync::LazyLock;

use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};
use rustybuzz::{Direction, Face, UnicodeBuffer};
use tiny_skia::{Path, PathBuilder};
use unicode_bidi::ParagraphBidiInfo;

/// Both fonts have this many.
const UNITS_PER_EM: f32 = 2048.0;
/// Room enough for a character that a viewer of the SVG takes from some other font, in ems.
const UNKNOWN_WIDTH: f32 = 1.25;

/// The second is for Chinese, Japanese and Korean.
static FONTS: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
    [&include_bytes!("font/DejaVuSans-Bold.ttf")[..], include_bytes!("font/wqy-microhei.ttc")]
        .map(|file| Face::from_slice(file, 0).expect("the font is sound"))
});

/// A glyph at its place, in ems from the start of the baseline.
struct Glyph {
    font: &'static Face<'static>,
    id: GlyphId,
    origin: (f32, f32),
}

/// Traces one glyph, with y pointing down.
struct Pen<'a>(&'a mut PathBuilder, (f32, f32));

/// The words without the symbols that cannot be drawn. `None` if a letter would be missing, or
/// nothing would be left to read.
pub(super) fn drawable(words: &str) -> Option<String> {
    let kept: String = words.chars().filter(|&it| font_of(it).is_some()).collect();
    let lacks_letter = words.chars().any(|it| it.is_alphanumeric() && font_of(it).is_none());
    (!lacks_letter && outline(&kept).is_some()).then(|| kept.trim().to_owned())
}

/// In ems.
pub(super) fn width(words: &str) -> f32 {
    set(words).1
}

/// In ems from the start of the baseline, with y pointing down. `None` if nothing shows.
pub(super) fn outline(words: &str) -> Option<Path> {
    let mut path = PathBuilder::new();
    for Glyph { font, id, origin } in set(words).0 {
        font.outline_glyph(id, &mut Pen(&mut path, origin));
    }
    path.finish()
}

/// The glyphs from left to right, and their width.
fn set(words: &str) -> (Vec<Glyph>, f32) {
    let (mut glyphs, mut x) = (Vec::new(), 0.0);
    let ems = |units: i32| units as f32 / UNITS_PER_EM;
    for (text, direction) in pieces(words) {
        let Some(font) = text.chars().find_map(font_of).map(|index| &FONTS[index]) else {
            x += UNKNOWN_WIDTH * text.chars().count() as f32;
            continue;
        };
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text);
        buffer.set_direction(direction);
        let shaped = rustybuzz::shape(font, &[], buffer);
        for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let origin = (x + ems(place.x_offset), -ems(place.y_offset));
            glyphs.push(Glyph { font, id: GlyphId(glyph.glyph_id as u16), origin });
            x += ems(place.x_advance);
        }
    }
    (glyphs, x)
}

/// The stretches that each have one font and one direction, from left to right.
fn pieces(words: &str) -> Vec<(String, Direction)> {
    if words.is_empty() {
        return Vec::new();
    }
    let (levels, runs) = ParagraphBidiInfo::new(words, None).visual_runs(0..words.len());
    let pieces = runs.into_iter().flat_map(|run| {
        let is_leftwards = levels[run.start].is_rtl();
        let direction = if is_leftwards { Direction::RightToLeft } else { Direction::LeftToRight };
        let characters = Vec::from_iter(words[run].chars());
        let by_font = characters.chunk_by(|&one, &next| font_of(one) == font_of(next));
        let mut pieces = Vec::from_iter(by_font.map(|it| (String::from_iter(it), direction)));
        if is_leftwards {
            pieces.reverse();
        }
        pieces
    });
    pieces.collect()
}

fn font_of(character: char) -> Option<usize> {
    FONTS.iter().position(|font| font.glyph_index(character).is_some_and(|id| id != GlyphId(0)))
}

impl Pen<'_> {
    fn at(&self, x: f32, y: f32) -> (f32, f32) {
        (self.1.0 + x / UNITS_PER_EM, self.1.1 - y / UNITS_PER_EM)
    }
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.at(x, y);
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let ((x1, y1), (x, y)) = (self.at(x1, y1), self.at(x, y));
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let ((x1, y1), (x2, y2), (x, y)) = (self.at(x1, y1), self.at(x2, y2), self.at(x, y));
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(words: &str) -> Vec<GlyphId> {
        set(words).0.iter().map(|glyph| glyph.id).collect()
    }

    #[test]
    fn a_name_is_drawn_whole_or_without_its_symbols_or_not_at_all() {
        let european = ["Zoë Łukasiewicz", "Nguyễn", "Αριάδνη", "Жанна Їжак", "<b>&\"", "♞"];
        for name in european.into_iter().chain(["小明", "Li 明", "さくら", "민준", "مريم", "שרה"])
        {
            assert_eq!(drawable(name).as_deref(), Some(name));
        }
        assert_eq!(drawable("🦀 Ferris").as_deref(), Some("Ferris"));
        for name in ["आरव", "Li आ", "🦀", "🦀\u{fe0f} 🦀", ""] {
            assert_eq!(drawable(name), None, "{name}");
        }
        assert!(FONTS.iter().all(|font| font.units_per_em() as f32 == UNITS_PER_EM));
    }

    #[test]
    fn hebrew_runs_leftwards_around_a_number_and_arabic_is_joined() {
        assert_eq!(ids("שר 12"), ["1", "2", " ", "ר", "ש"].map(ids).concat());
        // The final, initial, final and initial forms, as Unicode lists them apart.
        let forms = ['\u{fee2}', '\u{fef3}', '\u{feae}', '\u{fee3}'];
        assert_eq!(ids("مريم"), forms.map(|form| FONTS[0].glyph_index(form).unwrap()));
    }
}
