//! The whole page's text, so that nested or overlapping stretches need not each be read.

use std::collections::HashMap;
use std::ops::Range;

use super::literal::Literal;
use super::pattern::TextPattern;
use crate::markup::characters::next_place;
use crate::markup::spaces::{push_collapsed, skip_spaces, skip_spaces_back};
use crate::markup::text::TextWriter;
use crate::markup::{scan, Dialect, Span};

/// A place in the page up to which the text has a certain length.
struct Mark {
    place: usize,
    length: usize,
}

/// The page's text with white space collapsed, and where in it each literal occurs.
pub struct TextIndex {
    text: Vec<u8>,
    /// One at the end of the last token before each growth of the text, and one at the end of the page.
    marks: Vec<Mark>,
    /// Where each literal that was sought so far starts.
    occurrences: HashMap<Literal, Vec<usize>>,
}

impl TextIndex {
    pub fn new(page: &[u8]) -> Self {
        let (mut writer, mut text) = (TextWriter::default(), Vec::new());
        let mut marks = vec![Mark {
            place: 0,
            length: 0,
        }];
        for scanned in scan(page, 0, page.len(), &Dialect::excerpt()) {
            push_collapsed(&mut text, writer.push(page, &scanned));
            let place = scanned.token.map_or(page.len(), |token| token.end);
            match marks.last_mut() {
                Some(last) if last.length == text.len() => last.place = place,
                _ => marks.push(Mark {
                    place,
                    length: text.len(),
                }),
            }
        }
        Self {
            text,
            marks,
            occurrences: HashMap::new(),
        }
    }

    /// Where the index has the trimmed text between two tags of the page.
    pub fn stretch(&self, start: usize, end: usize) -> Span {
        let length_at =
            |place| self.marks[self.marks.partition_point(|mark| mark.place < place)].length;
        let first = skip_spaces(&self.text, length_at(start));
        Span::new(
            first,
            skip_spaces_back(&self.text, length_at(end)).max(first),
        )
    }

    pub fn text(&self, stretch: Span) -> &[u8] {
        stretch.of(&self.text)
    }

    /// The same as `TextPattern::has_its_literals`, in time that does not grow with the stretch.
    pub fn has_literals_of(&mut self, pattern: &TextPattern, stretch: Span) -> bool {
        pattern.has_its_literals(stretch.of(&self.text), |literal, from| {
            if literal.is_empty() {
                return Some(from..from);
            }
            if !self.occurrences.contains_key(literal) {
                self.occurrences
                    .insert(literal.clone(), starts_of(literal, &self.text));
            }
            find_by(
                &self.occurrences[literal],
                literal,
                &self.text,
                stretch,
                from,
            )
        })
    }
}

fn starts_of(literal: &Literal, text: &[u8]) -> Vec<usize> {
    let (mut starts, mut from) = (Vec::new(), 0);
    while from < text.len() {
        let Some(found) = literal.find(text, from) else {
            break;
        };
        starts.push(found.start);
        from = next_place(text, found.start);
    }
    starts
}

/// The same as `Literal::find` in a stretch of a text, helped by the literal's `starts` in the whole text.
fn find_by(
    starts: &[usize],
    literal: &Literal,
    whole: &[u8],
    stretch: Span,
    from: usize,
) -> Option<Range<usize>> {
    // At its edges a stretch may have occurrences that the whole text lacks: a word may be cut there.
    let text = stretch.of(whole);
    if from == 0 && !literal.is_space() {
        if let Some(end) = literal.end_from(text, 0) {
            return Some(0..end);
        }
    }
    let near_the_end = literal.start_to_end_with(text).max(from);
    let next = starts.get(starts.partition_point(|&start| start < stretch.start + from));
    literal.find(
        text,
        next.map_or(near_the_end, |start| {
            near_the_end.min(start - stretch.start)
        }),
    )
}
