//! Seeks one kind of tag.

use memchr::memmem::Finder;

use super::document::cut_at;
use super::{Document, Kind, TagName, Token};

/// Finds the opening tags of one name, or its end tags.
pub struct TagFinder {
    name: TagName,
    kind: Kind,
    needle: Option<Needle>,
}

/// Text that every wanted tag holds. Where it does not occur, the page's tags need not be read.
struct Needle {
    finder: Finder<'static>,
    is_word: bool,
}

impl Needle {
    /// Where it next occurs between two places.
    fn find(&self, text: &[u8], mut start: usize, end: usize) -> Option<usize> {
        let is_in_a_word = |at: usize| {
            text.get(at)
                .is_some_and(|byte| byte.is_ascii_alphabetic() || b"_-/".contains(byte))
        };
        loop {
            let hit = start + self.finder.find(text.get(start..end)?)?;
            let after = hit + self.finder.needle().len();
            if !self.is_word || !(is_in_a_word(hit.wrapping_sub(1)) || is_in_a_word(after)) {
                return Some(hit);
            }
            start = hit + 1;
        }
    }
}

impl TagFinder {
    /// `needle`, unless it is empty, is text that every wanted tag holds. With `is_word`, it is a whole
    /// word there.
    pub fn new(name: &[u8], closing: bool, needle: &[u8], is_word: bool) -> TagFinder {
        TagFinder {
            name: TagName::new(name),
            kind: if closing {
                Kind::Closing
            } else {
                Kind::Opening
            },
            needle: (!needle.is_empty()).then(|| Needle {
                finder: Finder::new(needle).into_owned(),
                is_word,
            }),
        }
    }

    pub fn name(&self) -> &TagName {
        &self.name
    }

    /// Whether a tag has this name and is of this kind.
    #[inline]
    pub fn is_named(&self, text: &[u8], tag: &Token) -> bool {
        tag.kind == self.kind && self.name.matches(text, tag)
    }

    /// The first real tag between two places that `fits` accepts.
    ///
    /// `fits` must not call the document, whose index is in use meanwhile.
    pub fn find(
        &self,
        document: &Document,
        mut start: usize,
        end: usize,
        mut fits: impl FnMut(&Token) -> bool,
    ) -> Option<Token> {
        let mut tags = document.tags();
        let text = tags.text;
        while start < end {
            // Tags that have been read are walked. Further ones are read only up to the needle.
            let mut stop = end;
            if let Some(needle) = &self.needle {
                stop = if start < tags.reached() {
                    end.min(tags.reached())
                } else {
                    needle.find(text, start, end)? + 1
                };
            }
            let mut number = tags.number_at(start);
            while let Some(found) = tags.find_number(self.name.known(), self.kind, number, stop) {
                number = found + 1;
                let mut tag = tags.known(found);
                if tag.end > end {
                    let Some(cut) = cut_at(text, tag, end) else {
                        continue;
                    };
                    tag = cut;
                }
                if self.is_named(text, &tag) && self.has_needle(text, &tag) && fits(&tag) {
                    tags.expect(found);
                    // A last tag that a truncated download cut short does not count.
                    let is_cut_short = tag.end == text.len() && !text.ends_with(b">");
                    return (!is_cut_short).then_some(tag);
                }
            }
            start = stop;
        }
        None
    }

    fn has_needle(&self, text: &[u8], tag: &Token) -> bool {
        self.needle
            .as_ref()
            .is_none_or(|needle| needle.find(text, tag.start, tag.end).is_some())
    }
}
