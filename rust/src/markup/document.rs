//! A page's text, with what has been found out about its tags and elements so far.

use std::cell::{OnceCell, RefCell};

use super::ends::{Elements, Findings};
use super::grids::Grids;
use super::index::{Index, Tags};
use super::syntax::tag_at;
use super::{Dialect, Name, Names, ServedAs, Token};

/// A page. It can be kept between searches, and reads no more of itself than they need.
///
/// In `<!-- <b> -->`, `<script>"<b>"</script>` and `<a title="<b>">` the `<b>` is hidden. Any other
/// tag is real.
pub struct Document {
    text: Box<dyn AsRef<[u8]> + Send>,
    size: usize,
    dialect: Dialect,
    index: RefCell<Index>,
    findings: RefCell<Findings>,
    grids: OnceCell<Grids>,
}

impl Document {
    /// `text` is UTF-8, and shorter than 2 GB.
    pub fn new(text: impl AsRef<[u8]> + Send + 'static, served_as: ServedAs) -> Document {
        let size = text.as_ref().len();
        assert!(i32::try_from(size).is_ok(), "the page is too large");
        Document {
            text: Box::new(text),
            size,
            dialect: Dialect::new(served_as),
            index: RefCell::default(),
            findings: RefCell::default(),
            grids: OnceCell::new(),
        }
    }

    pub fn text(&self) -> &[u8] {
        (*self.text).as_ref()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    pub fn is_xml(&self) -> bool {
        self.dialect.is_xml(self.text())
    }

    /// Where tags count again, after an opening tag of a `TEXT_ONLY` name that ends at `start`.
    pub fn end_of_text(&self, name: Name, start: usize) -> usize {
        self.dialect.end_of_text(self.text(), name, start)
    }

    /// The first real tag between two places, opening or closing, that has one of these names.
    pub fn find(&self, names: Names, start: usize, end: usize) -> Option<Token> {
        let mut tags = self.tags();
        let number = tags.number_at(start);
        let found = tags.find(names, number, end)?;
        tags.expect(found.number);
        if found.tag.end <= end {
            return Some(found.tag);
        }
        cut_at(tags.text, found.tag, end).filter(|tag| names.contains(tag.name))
    }

    /// Every real tag, even a last one that a truncated download cut short.
    pub fn real_tags(&self) -> impl Iterator<Item = Token> + '_ {
        (0..)
            .map_while(|number| self.tags().get(number))
            .filter(|tag| !tag.is_xml_only(self.text()))
    }

    /// Whether a real tag starts at this place.
    pub fn starts_real_tag(&self, place: usize) -> bool {
        let mut tags = self.tags();
        let number = tags.number_at(place);
        tags.get(number)
            .is_some_and(|tag| tag.start == place && !tag.is_xml_only(tags.text))
    }

    /// The ends of the page's elements.
    pub fn elements(&self) -> Elements<'_> {
        Elements::new(self, &self.findings)
    }

    /// The page's tables, laid out.
    pub fn grids(&self) -> &Grids {
        self.grids.get_or_init(|| Grids::new(self))
    }

    pub(super) fn tags(&self) -> Tags<'_> {
        Tags {
            text: self.text(),
            dialect: &self.dialect,
            index: self.index.borrow_mut(),
        }
    }
}

/// A tag as it reads in a range that a caller has made end inside it.
#[cold]
pub(super) fn cut_at(text: &[u8], tag: Token, end: usize) -> Option<Token> {
    tag_at(&text[..end], tag.start, |&first| first != b'/')
}
