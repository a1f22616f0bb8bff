//! Finds the elements in which an `<each>` looks for records.

use super::tagtest::TagTest;
use crate::markup::{Document, Span};
use crate::program::TagSpec;

/// One of the pairs around an `<each>`.
pub struct Holder {
    /// The `offset` of its tag.
    pub offset: usize,
    is_bare_tbody: bool,
    test: TagTest,
}

impl Holder {
    pub fn new(tag: &TagSpec) -> Self {
        Holder {
            offset: tag.offset,
            is_bare_tbody: tag.is_bare_tbody(),
            test: TagTest::new(tag),
        }
    }

    /// The content of each outermost element that fits, in any of the spans.
    pub fn contents_in(&self, document: &Document, spans: Vec<Span>) -> Vec<Span> {
        let mut contents = Vec::new();
        for &Span { mut start, end } in &spans {
            while let Some(tag) = self.test.find(document, start, end) {
                // A list that a truncated page leaves open still holds its records.
                let closing = document
                    .elements()
                    .end(&tag, end)
                    .unwrap_or(Span::empty_at(end));
                contents.push(Span::new(tag.end, closing.start));
                start = closing.end;
            }
        }
        if contents.is_empty() && self.is_bare_tbody {
            return spans;
        }
        contents
    }
}
