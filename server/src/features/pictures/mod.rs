//! Pictures of positions, for link previews and for download.

mod layout;
mod lettering;
mod raster;
mod subject;
mod svg;

use bytes::Bytes;
use hashlink::LruCache;
use parking_lot::Mutex;

pub(crate) use self::layout::{HEIGHT, WIDTH};
pub(crate) use self::subject::Subject;

/// A PNG has about 50 kB.
const MOST_KEPT: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Format {
    Png,
    Svg,
}

/// The pictures that were asked for last. Each is kept under all that it shows and not under its
/// room, so one that is out of date, or has a name that is gone, is never found again.
pub(crate) struct Pictures {
    site_name: String,
    kept: Mutex<LruCache<(Subject, Format), Bytes>>,
}

impl Pictures {
    pub(crate) fn new(site_name: &str) -> Self {
        Self { site_name: site_name.into(), kept: Mutex::new(LruCache::new(MOST_KEPT)) }
    }

    pub(crate) fn kept(&self, subject: &Subject, format: Format) -> Option<Bytes> {
        self.kept.lock().get(&(subject.clone(), format)).cloned()
    }

    /// Takes milliseconds, unless the picture has been drawn while the caller waited its turn.
    pub(crate) fn draw(&self, subject: Subject, format: Format) -> Bytes {
        if let Some(picture) = self.kept(&subject, format) {
            return picture;
        }
        let shapes = layout::arrange(&subject, &self.site_name);
        let picture = match format {
            Format::Png => raster::png(&shapes),
            Format::Svg => svg::document(&shapes, &subject.title()).into_bytes(),
        };
        let picture = Bytes::from(picture.into_boxed_slice());
        self.kept.lock().insert((subject, format), picture.clone());
        picture
    }
}

#[cfg(test)]
mod tests {
    use connect4_protocol::{Game, Name, Player, RoomCode, State};

    use super::*;

    fn hosted_by(name: &str) -> Subject {
        let mut state = State::new(RoomCode::from_random(0), Game::default());
        state.players[0] =
            Some(Player { name: Name::new(name).unwrap(), connected: true, wins: 0, gone: false });
        state.into()
    }

    #[test]
    fn only_the_latest_pictures_are_kept() {
        let pictures = Pictures::new("Connect Four");
        for number in 0..=MOST_KEPT {
            pictures.draw(hosted_by(&number.to_string()), Format::Svg);
        }
        assert!(pictures.kept(&hosted_by("0"), Format::Svg).is_none());
        assert!(pictures.kept(&hosted_by("1"), Format::Svg).is_some());
        assert!(pictures.kept(&hosted_by("1"), Format::Png).is_none());
    }
}
