//! Tells whether a page's cells really have the `under` attributes that a template names.

use super::tagtest::TagTest;
use crate::markup::{Document, Span, TagFinder, Token};
use crate::program::TagSpec;

const UNDER: &[u8] = b"under";

/// The template's cells that have `under`.
pub struct UnderTags {
    tests: Vec<TagTest>,
    /// One for each of their names.
    finders: Vec<TagFinder>,
}

impl UnderTags {
    pub fn new(tags: &[TagSpec]) -> Self {
        let mut kinds: Vec<_> = tags.iter().map(|tag| (&tag.name, tag.closing)).collect();
        kinds.sort();
        kinds.dedup();
        UnderTags {
            tests: tags.iter().map(TagTest::new).collect(),
            finders: kinds
                .into_iter()
                .map(|(name, closing)| TagFinder::new(name, closing, b"", false))
                .collect(),
        }
    }

    pub fn occur_in(&self, document: &Document, Span { start, end }: Span) -> bool {
        // Hardly any page has the attribute, and one quick pass over its cells shows that.
        let text = document.text();
        let has_the_word = |tag: &Token| {
            let mut runs = tag.span().of(text).windows(UNDER.len());
            runs.any(|run| run.eq_ignore_ascii_case(UNDER))
        };
        self.finders
            .iter()
            .any(|finder| finder.find(document, start, end, has_the_word).is_some())
            && self
                .tests
                .iter()
                .any(|test| test.find(document, start, end).is_some())
    }
}
