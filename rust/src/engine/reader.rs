//! Tests the page's text against patterns, in time that grows in step with the page.

use super::pattern::TextPattern;
use super::text_index::TextIndex;
use crate::markup::characters::count_characters;
use crate::markup::spaces::{collapse, push_collapsed, trim};
use crate::markup::text::TextWriter;
use crate::markup::{scan, Dialect};
use crate::matches::Hole;

/// How many times the page's size may be read piecemeal before its text is indexed instead.
const READINGS: usize = 4;
/// A stretch of at most so many characters is simply read.
const SHORT: usize = 200;

/// Whether a stretch of text fits a pattern and, if not, whether a longer stretch might.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextOutcome {
    Fits,
    /// There is too little text to tell.
    TooShort,
    /// The words before the first gap fit.
    BeginsWell,
    Never,
}

/// Tests stretches of one page. Once it has read the page several times over, it builds an index.
pub struct Reader {
    dialect: Dialect,
    bytes_read: usize,
    index: Option<TextIndex>,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            dialect: Dialect::excerpt(),
            bytes_read: 0,
            index: None,
        }
    }
}

impl Reader {
    /// `page` is the same at each call. `holes` are those that lie in the stretch or touch it.
    pub fn test(
        &mut self,
        page: &[u8],
        pattern: &TextPattern,
        start: usize,
        end: usize,
        holes: &[Hole],
    ) -> TextOutcome {
        if holes.is_empty() && !pattern.raw && is_longer(&page[start.min(end)..end], SHORT) {
            if let Some(outcome) = self.test_without_reading(page, pattern, start, end) {
                return outcome;
            }
        }
        self.bytes_read += end.saturating_sub(start);
        let text = pattern.text_at(page, pattern.reading, start, end, holes);
        if pattern.fits(&text) {
            TextOutcome::Fits
        } else if pattern.reads_json {
            outlook(pattern, &collapse(text))
        } else {
            outlook(pattern, &text)
        }
    }

    /// The outcome for a long stretch, if the index or the stretch's beginning makes it certain.
    fn test_without_reading(
        &mut self,
        page: &[u8],
        pattern: &TextPattern,
        start: usize,
        end: usize,
    ) -> Option<TextOutcome> {
        if self.bytes_read > READINGS * page.len() {
            let index = self.index.get_or_insert_with(|| TextIndex::new(page));
            let stretch = index.stretch(start, end);
            if !index.has_literals_of(pattern, stretch) {
                return Some(outlook(pattern, index.text(stretch)));
            }
            return (!pattern.reads_json).then_some(TextOutcome::Fits);
        }
        let head_length = count_characters(&pattern.literals[0]);
        let is_hopeless = head_length > 0
            && outlook(
                pattern,
                trim(&self.beginning(page, start, end, head_length)),
            ) == TextOutcome::Never;
        is_hopeless.then_some(TextOutcome::Never)
    }

    /// More than `length` characters of the collapsed text, if it has them. It may end in a space.
    fn beginning(&mut self, page: &[u8], start: usize, end: usize, length: usize) -> Vec<u8> {
        let (mut writer, mut beginning, mut reached) = (TextWriter::default(), Vec::new(), end);
        for scanned in scan(page, start, end, &self.dialect) {
            push_collapsed(&mut beginning, writer.push(page, &scanned));
            if is_longer(trim(&beginning), length) {
                reached = scanned.text.end;
                break;
            }
        }
        self.bytes_read += reached - start;
        beginning
    }
}

/// Judges a text that is not known to fit by its beginning.
fn outlook(pattern: &TextPattern, beginning: &[u8]) -> TextOutcome {
    let head = &pattern.literals[0];
    if head.is_empty() {
        TextOutcome::BeginsWell
    } else if !is_longer(beginning, count_characters(head)) {
        TextOutcome::TooShort
    } else if !pattern.gaps.is_empty() && pattern.fits_beginning(beginning) {
        TextOutcome::BeginsWell
    } else {
        TextOutcome::Never
    }
}

/// Whether a text has more than `length` characters. It reads no further than it must.
fn is_longer(text: &[u8], length: usize) -> bool {
    const LONGEST_CHARACTER: usize = 4;
    text.len() > length
        && (text.len() > LONGEST_CHARACTER * length || count_characters(text) > length)
}
