//! Shapes as a PNG.

use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Transform};

use super::layout::{Colour, HEIGHT, PAGE, Point, Shape, WIDTH};
use super::lettering;

pub(super) fn png(shapes: &[(Shape, Colour)]) -> Vec<u8> {
    let mut pixmap = Pixmap::new(WIDTH, HEIGHT).expect("the size is not zero");
    pixmap.fill(opaque(PAGE));
    for (shape, colour) in shapes {
        let Some(path) = outline(shape) else { continue };
        let mut paint = Paint::default();
        paint.set_color(opaque(*colour));
        pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }
    encode(&pixmap).expect("a vector takes any image")
}

fn outline(shape: &Shape) -> Option<Path> {
    match shape {
        &Shape::Box { corner, size, radius } => rounded_box(corner, size, radius),
        &Shape::Circle { centre: (x, y), radius } => PathBuilder::from_circle(x, y, radius),
        Shape::Polygon(corners) => {
            let (mut path, &(x, y)) = (PathBuilder::new(), corners.last()?);
            path.move_to(x, y);
            corners.iter().for_each(|&(x, y)| path.line_to(x, y));
            path.finish()
        }
        Shape::Text(text) => {
            let words = lettering::drawable(&text.words).unwrap_or_else(|| text.stand_in.into());
            let (size, (x, y)) = text.fitted(&words);
            lettering::outline(&words)?.transform(Transform::from_row(size, 0.0, 0.0, size, x, y))
        }
    }
}

fn rounded_box((left, top): Point, (width, height): Point, radius: f32) -> Option<Path> {
    let (right, bottom) = (left + width, top + height);
    // With its handles this far from the corner, a cubic curve passes for a quarter circle.
    let handle = 0.448 * radius;
    let mut path = PathBuilder::new();
    path.move_to(right - radius, top);
    path.cubic_to(right - handle, top, right, top + handle, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - handle, right - handle, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + handle, bottom, left, bottom - handle, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + handle, left + handle, top, left + radius, top);
    path.finish()
}

fn opaque(colour: Colour) -> Color {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color::from_rgba8(red, green, blue, u8::MAX)
}

/// `Pixmap::encode_png` copies the image and offers no choice of filter. Every pixel here is opaque,
/// so the pixmap's premultiplied colours are the plain ones.
fn encode(pixmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    // Flat colours and repeated discs compress well as they are.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixmap.data())?;
    writer.finish()?;
    Ok(file)
}
