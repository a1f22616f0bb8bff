//! A compact table of where elements end.

use super::index::Tags;
use super::Span;

/// How an element ends, by the number of a tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// With this tag, which is its end tag.
    At(usize),
    /// Just before this tag, since the page left its end tag out.
    Before(usize),
    Never,
}

impl Ending {
    /// The span of the end tag; it is empty where the page left that tag out.
    pub fn span(self, tags: &Tags) -> Option<Span> {
        match self {
            Ending::At(number) => Some(tags.known(number).span()),
            Ending::Before(number) => Some(Span::empty_at(tags.known(number).start)),
            Ending::Never => None,
        }
    }

    /// The number of the first tag after the element.
    pub fn following(self) -> Option<usize> {
        match self {
            Ending::At(number) => Some(number + 1),
            Ending::Before(number) => Some(number),
            Ending::Never => None,
        }
    }
}

/// The endings that are known, by the number of the element's opening tag.
#[derive(Default)]
pub(super) struct Endings(Vec<u32>);

// An ending at or before a tag is stored as twice the tag's number, plus one if it is before it.
const UNKNOWN: u32 = u32::MAX;
const NEVER: u32 = u32::MAX - 1;

impl Endings {
    pub fn get(&self, opening: usize) -> Option<Ending> {
        match *self.0.get(opening)? {
            UNKNOWN => None,
            NEVER => Some(Ending::Never),
            stored if stored % 2 == 0 => Some(Ending::At(stored as usize / 2)),
            stored => Some(Ending::Before(stored as usize / 2)),
        }
    }

    pub fn set(&mut self, opening: usize, ending: Ending) {
        if opening >= self.0.len() {
            self.0.resize((opening + 1).next_multiple_of(1024), UNKNOWN);
        }
        self.0[opening] = match ending {
            Ending::At(number) => 2 * number as u32,
            Ending::Before(number) => 2 * number as u32 + 1,
            Ending::Never => NEVER,
        };
    }
}
