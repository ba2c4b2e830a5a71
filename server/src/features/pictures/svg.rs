//! Shapes as an SVG. Its words stay text, so the viewer's fonts draw any script.

use super::layout::{Colour, HEIGHT, PAGE, Shape, WIDTH};
use crate::domain::markup::escape;

pub(super) fn document(shapes: &[(Shape, Colour)], title: &str) -> String {
    let elements: String = shapes.iter().map(|(shape, colour)| element(shape, *colour)).collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" font-family="DejaVu Sans, Verdana, sans-serif" font-weight="bold">
<title>{}</title>
<rect width="{WIDTH}" height="{HEIGHT}" fill="#{PAGE:06x}"/>
{elements}</svg>
"##,
        escape(title)
    )
}

fn element(shape: &Shape, colour: Colour) -> String {
    let fill = format!(r##"fill="#{colour:06x}""##);
    let element = match shape {
        Shape::Box { corner: (x, y), size: (width, height), radius } => {
            format!(
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {fill}/>"#
            )
        }
        Shape::Circle { centre: (x, y), radius } => {
            format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {fill}/>"#)
        }
        Shape::Polygon(corners) => {
            let points: Vec<String> = corners.iter().map(|(x, y)| format!("{x},{y}")).collect();
            format!(r#"<polygon points="{}" {fill}/>"#, points.join(" "))
        }
        Shape::Text(text) => {
            let ((size, (x, y)), words) = (text.fitted(&text.words), escape(&text.words));
            format!(r#"<text x="{x}" y="{y:.1}" font-size="{size:.1}" {fill}>{words}</text>"#)
        }
    };
    element + "\n"
}
