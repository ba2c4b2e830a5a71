//! Line plots over time, as inline SVG.
//!
//! A plot takes any width while its text keeps its size. So labels are placed in percent, and the
//! lines are in an inner picture, 100 by 100, that stretches.

use connect4_bots_common::format::{bound, count, round};

use super::Report;
use crate::timeline::Point;

/// A line's name, its CSS class, and its value at a point. It has a gap where there is none.
pub(super) struct Line(pub &'static str, pub &'static str, pub fn(&Point) -> Option<f64>);

#[derive(Clone, Copy)]
pub(super) enum Scale {
    Count,
    /// Logarithmic, since one stall is a thousand times the median.
    Millis,
}

/// Nothing, if no line has a value above zero.
pub(super) fn plot(report: &Report, title: &str, scale: Scale, lines: &[Line]) -> String {
    let points = &report.timeline;
    let values = lines.iter().flat_map(|line| points.iter().filter_map(line.2));
    let (least, most) =
        values.fold((f64::MAX, 0.0_f64), |(low, high), v| (low.min(v), high.max(v)));
    let Some(span) = points.last().map(|last| last.t_s).filter(|&span| span > 0.0 && most > 0.0)
    else {
        return String::new();
    };
    let ticks = scale.ticks(least, most);
    let (low, high) = (scale.place(ticks[0]), scale.place(ticks[ticks.len() - 1]));
    let x = |seconds: f64| 100.0 * (seconds / span).min(1.0);
    let y = |value: f64| 100.0 * (high - scale.place(value)) / (high - low);

    let setup = x(report.setup_s.unwrap_or(span));
    let mut shapes = format!(r#"<rect class="setup" width="{setup:.2}" height="100"/>"#);
    let (mut levels, mut times) = (String::new(), String::new());
    for &tick in &ticks {
        let (y, label) = (y(tick), scale.label(tick));
        shapes += &format!(r#"<path class="grid" d="M0 {y:.1}H100"/>"#);
        levels += &format!(r#"<text x="-8" y="{y:.1}%" dy="4">{label}</text>"#);
    }
    let step = round_step(span / 10.0);
    for seconds in (0..=(span / step) as u32).map(|n| round(f64::from(n) * step)) {
        times += &format!(r#"<text x="{:.2}%" y="100%" dy="20">{seconds} s</text>"#, x(seconds));
    }
    let mut legend = String::new();
    for Line(name, class, value) in lines {
        let (mut path, mut joined) = (String::new(), false);
        for point in points {
            if let Some(value) = value(point) {
                // `h0` draws a point that has no neighbour as a dot.
                let (x, y) = (x(point.t_s), y(value));
                path +=
                    &if joined { format!("L{x:.2} {y:.1}") } else { format!("M{x:.2} {y:.1}h0") };
            }
            joined = value(point).is_some();
        }
        shapes += &format!(r#"<path class="line {class}" d="{path}"/>"#);
        if lines.len() > 1 {
            legend += &format!(r#"<span class="key {class}">{name}</span>"#);
        }
    }
    format!(
        r#"<section><h2>{title}{legend}</h2><div class="plot"><svg role="img" aria-label="{title} over time">
<svg viewBox="0 0 100 100" preserveAspectRatio="none">{shapes}</svg>
<g class="levels">{levels}</g><g class="times">{times}</g></svg></div></section>"#
    )
}

impl Scale {
    /// Two or more round values that enclose the data.
    fn ticks(self, least: f64, most: f64) -> Vec<f64> {
        match self {
            Self::Count => {
                let step = round_step(most / 4.0).max(1.0);
                (0..=(most / step).ceil() as u32).map(|n| f64::from(n) * step).collect()
            }
            Self::Millis => {
                let low = self.place(least).floor() as i32;
                let high = (self.place(most).ceil() as i32).max(low + 1);
                (low..=high).map(|power| 10_f64.powi(power)).collect()
            }
        }
    }

    fn place(self, value: f64) -> f64 {
        match self {
            Self::Count => value,
            Self::Millis => value.max(0.001).log10(),
        }
    }

    fn label(self, value: f64) -> String {
        match self {
            Self::Count => count(value as u64),
            Self::Millis => bound(value),
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `rough`.
fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|n| n * power)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power)
}
