//! Where everything goes in a picture, as shapes that both formats can draw.

use connect4_protocol::{Cell, Move, Seat, Size};

use super::{Subject, lettering};

pub(crate) const WIDTH: u32 = 1200;
pub(crate) const HEIGHT: u32 = 630;

/// The distance between two holes of the ordinary board. Any other is scaled to fit its place.
const CELL: f32 = 82.0;
const RIM: f32 = 16.0;
const DISC: f32 = 33.0;
const BOARD: Point = (48.0, 49.0);
const PANEL_LEFT: f32 = 698.0;
const PANEL_WIDTH: f32 = 454.0;

/// The pages' light theme.
pub(super) const PAGE: Colour = 0xf4f2ed;
const SURFACE: Colour = 0xffffff;
const LINE: Colour = 0xdcd8cd;
const TEXT: Colour = 0x1d2029;
const MUTED: Colour = 0x5b606c;
const ACCENT: Colour = 0x1d56c9;

/// Red, green and blue, as in CSS.
pub(super) type Colour = u32;
pub(super) type Point = (f32, f32);

/// Each is filled with one colour, over those before it.
pub(super) enum Shape {
    Box { corner: Point, size: Point, radius: f32 },
    Circle { centre: Point, radius: f32 },
    Polygon(Vec<Point>),
    Text(Text),
}

/// One line, which starts at `start` on its baseline and must fit in `width`.
pub(super) struct Text {
    pub(super) words: String,
    /// What is drawn instead if the fonts lack the letters.
    pub(super) stand_in: &'static str,
    pub(super) start: Point,
    pub(super) size: f32,
    pub(super) width: f32,
}

#[derive(Default)]
struct Canvas(Vec<(Shape, Colour)>);

pub(super) fn arrange(subject: &Subject, site_name: &str) -> Vec<(Shape, Colour)> {
    let mut canvas = Canvas::default();
    canvas.board(subject);
    let (words, start) = (site_name.into(), (PANEL_LEFT, 108.0));
    let heading = Text { words, stand_in: "Connect Four", start, size: 52.0, width: PANEL_WIDTH };
    canvas.0.push((Shape::Text(heading), TEXT));
    if let Some(rules) = subject.variant() {
        canvas.line(&rules, 156.0, 28.0, MUTED);
    }
    canvas.player(subject, Seat::One, 190.0);
    canvas.player(subject, Seat::Two, 324.0);
    canvas.line(&subject.caption(), 524.0, 32.0, ACCENT);
    match subject.moves.ply() {
        0 => {}
        1 => canvas.line("1 move", 570.0, 26.0, MUTED),
        count => canvas.line(&format!("{count} moves"), 570.0, 26.0, MUTED),
    }
    canvas.0
}

impl Text {
    /// The size at which `words` fit, and the start that keeps them level with their middle.
    pub(super) fn fitted(&self, words: &str) -> (f32, Point) {
        let size = self.size.min(self.width / lettering::width(words));
        (size, (self.start.0, self.start.1 - 0.36 * (self.size - size)))
    }
}

impl Canvas {
    fn board(&mut self, subject: &Subject) {
        let board = subject.moves.board();
        let span = |size: Size| (f32::from(size.columns()) * CELL, f32::from(size.rows()) * CELL);
        let (place, holes) = (span(Size::CLASSIC), span(board.size()));
        let scale = f32::min(place.0 / holes.0, place.1 / holes.1);
        let left = BOARD.0 + (place.0 - holes.0 * scale) / 2.0;
        let top = BOARD.1 + (place.1 - holes.1 * scale) / 2.0;
        let size = (holes.0 * scale + 2.0 * RIM, holes.1 * scale + 2.0 * RIM);
        self.rounded((left, top + 9.0), size, 24.0, 0xc88d08);
        self.rounded((left, top), size, 24.0, 0xf7c52e);

        let winning = board.winning_cells();
        let last = subject.moves.moves().last().map(|last| match last {
            Move::Drop(column) => Cell(column.number(), board.height(column)),
            Move::Pop(column) => Cell(column.number(), 1),
        });
        let rows = board.size().rows();
        for (row, holes) in (1..=rows).rev().zip(board.grid().rows()) {
            for (column, hole) in (1..).zip(holes.bytes()) {
                let x = left + RIM + (f32::from(column) - 0.5) * CELL * scale;
                let y = top + RIM + (f32::from(rows - row) + 0.5) * CELL * scale;
                if winning.contains(&Cell(column, row)) {
                    self.circle((x, y), (DISC + 7.5) * scale, ACCENT);
                    self.circle((x, y), (DISC + 3.5) * scale, SURFACE);
                } else if last == Some(Cell(column, row)) {
                    self.circle((x, y), (DISC + 5.5) * scale, ACCENT);
                    self.circle((x, y), (DISC + 1.5) * scale, SURFACE);
                } else {
                    self.circle((x, y - 1.0), (DISC + 2.5) * scale, 0xd69f12);
                }
                match hole {
                    b'1' => self.disc((x, y), scale, Seat::One),
                    b'2' => self.disc((x, y), scale, Seat::Two),
                    _ => self.circle((x, y), DISC * scale, 0xfffaf0),
                }
            }
        }
    }

    fn player(&mut self, subject: &Subject, seat: Seat, top: f32) {
        let (edge, colour) =
            if subject.in_focus() == Some(seat) { (4.0, ACCENT) } else { (2.0, LINE) };
        self.rounded((PANEL_LEFT, top), (PANEL_WIDTH, 114.0), 22.0, colour);
        let inside = (PANEL_WIDTH - 2.0 * edge, 114.0 - 2.0 * edge);
        self.rounded((PANEL_LEFT + edge, top + edge), inside, 22.0 - edge, SURFACE);
        self.disc((PANEL_LEFT + 56.0, top + 57.0), 1.0, seat);

        let name = subject.names[seat.index()].as_deref();
        let is_bot = subject.bots[seat.index()];
        let text = Text {
            words: name.unwrap_or("Free seat").into(),
            stand_in: ["Red", "Black"][seat.index()],
            start: (PANEL_LEFT + 108.0, top + if is_bot { 58.0 } else { 72.0 }),
            size: 42.0,
            width: PANEL_WIDTH - 128.0,
        };
        self.0.push((Shape::Text(text), if name.is_some() { TEXT } else { MUTED }));
        if is_bot {
            let start = (PANEL_LEFT + 108.0, top + 92.0);
            let mark = Text { words: "BOT".into(), stand_in: "", start, size: 22.0, width: 100.0 };
            self.0.push((Shape::Text(mark), MUTED));
        }
    }

    /// As on the pages, red has a ring and black a star, so that they differ by more than colour.
    fn disc(&mut self, (x, y): Point, scale: f32, seat: Seat) {
        match seat {
            Seat::One => {
                self.circle((x, y), DISC * scale, 0xd41f2c);
                self.circle((x, y), 17.5 * scale, 0xf28b8c);
                self.circle((x, y), 12.0 * scale, 0xd41f2c);
            }
            Seat::Two => {
                self.circle((x, y), DISC * scale, 0x16181e);
                let (tip, notch) = (18.0 * scale, 4.7 * scale);
                let quarters = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)];
                let corners = quarters.into_iter().flat_map(|(dx, dy)| {
                    [(x + tip * dx, y + tip * dy), (x + notch * (dx - dy), y + notch * (dx + dy))]
                });
                self.0.push((Shape::Polygon(corners.collect()), 0x9198a6));
            }
        }
    }

    fn line(&mut self, words: &str, baseline: f32, size: f32, colour: Colour) {
        let start = (PANEL_LEFT, baseline);
        let text = Text { words: words.into(), stand_in: "", start, size, width: PANEL_WIDTH };
        self.0.push((Shape::Text(text), colour));
    }

    fn rounded(&mut self, corner: Point, size: Point, radius: f32, colour: Colour) {
        self.0.push((Shape::Box { corner, size, radius }, colour));
    }

    fn circle(&mut self, centre: Point, radius: f32, colour: Colour) {
        self.0.push((Shape::Circle { centre, radius }, colour));
    }
}
