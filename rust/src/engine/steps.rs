//! A program's steps, made ready to run: they hold compiled patterns and tag tests.
//!
//! Each type stands for the one of the same name in `program.py`, which says what its fields mean.
//! A step's `index` is its own place in the table of steps.

use super::glance::FirstWord;
use super::pattern::TextPattern;
use super::tagtest::TagTest;
use crate::markup::{Document, Name, Token};
use crate::program::{Anywhere, Begin, Choose, Columns, Fence, Finish, Repeat, Report, StepIndex};

pub struct Seek {
    pub index: StepIndex,
    /// The `offset` of its tag.
    pub offset: usize,
    pub name: Name,
    pub has_attributes: bool,
    pub test: TagTest,
    /// How its text starts, if that can rule an element out at a glance.
    pub first_word: Option<FirstWord>,
    pub next: Option<StepIndex>,
    pub is_pair: bool,
    pub inside: Option<StepIndex>,
    pub text: Option<TextPattern>,
    pub fences: Vec<Fence>,
    pub next_cell: bool,
    pub stays_in_row: bool,
    pub needed_by_pair: bool,
    pub needed_by_record: bool,
    pub outermost: bool,
    pub may_start_record: bool,
    pub begins_round: Option<usize>,
}

impl Seek {
    /// The first tag between two places that is worth landing on.
    pub fn find(&self, document: &Document, mut start: usize, end: usize) -> Option<Token> {
        loop {
            let tag = self.test.find(document, start, end)?;
            if !self.is_ruled_out(&document.text()[..end], &tag) {
                return Some(tag);
            }
            start = tag.end;
        }
    }

    /// Whether a real tag is worth landing on.
    pub fn fits_at(&self, document: &Document, tag: &Token) -> bool {
        self.test.fits(document.text(), tag) && !self.is_ruled_out(document.text(), tag)
    }

    fn is_ruled_out(&self, markup: &[u8], tag: &Token) -> bool {
        matches!(&self.first_word, Some(word) if word.rules_out(markup, tag))
    }
}

pub struct Expect {
    pub text: TextPattern,
    pub next: StepIndex,
}

pub struct DataRow {
    pub offset: usize,
    pub headings: Vec<TextPattern>,
    pub repeated_headings: Vec<TextPattern>,
    pub needed_by_record: bool,
    pub next: StepIndex,
}

pub struct Column {
    pub index: StepIndex,
    pub heading: TextPattern,
    pub td: StepIndex,
    pub th: StepIndex,
    pub next: StepIndex,
}

pub enum Step {
    Seek(Box<Seek>),
    Expect(Box<Expect>),
    Choose(Choose),
    Repeat(Repeat),
    Anywhere(Anywhere),
    Report(Report),
    DataRow(DataRow),
    Column(Box<Column>),
    Columns(Columns),
    Begin(Begin),
    Finish(Finish),
    Close,
}
