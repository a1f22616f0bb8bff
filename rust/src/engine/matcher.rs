//! Runs steps over the page, going back to its last choice when one fails.
//!
//! It recurses on the template's pairs, never on the page. `choices.rs` has the ways to go on from a
//! step, `landing.rs` finds the elements that fit one, `fences.rs` how far it may look, and
//! `candidates.rs` keeps records apart.

use super::barren::Barren;
use super::candidates::Candidates;
use super::choices::{Choice, Failure, Failures, Position, Ways};
use super::columns::Tables;
use super::fences::KnownFences;
use super::linker::LinkedVariant;
use super::log::{Entry, Log};
use super::pattern::TextPattern;
use super::reader::{Reader, TextOutcome};
use super::rows::Rows;
use super::steps::Step;
use super::window::{touching, SharedHoles, Window};
use crate::markup::{Document, Name, Span, Token};
use crate::matches::Stall;
use crate::program::{Anywhere, Ends, Finish, StepIndex};

/// What one search of one stretch has found out so far. `'p` is the life of the program.
#[derive(Default)]
pub struct Memory<'p> {
    /// The failure that got furthest since this was last set to None.
    pub furthest: Option<Stall>,
    /// The choices to come back to. Each run owns those above the ones that it found here.
    pub choices: Vec<Choice<'p>>,
    pub candidates: Candidates<'p>,
    pub barren: Barren,
    pub fences: KnownFences,
    pub reader: Reader,
    pub rows: Rows,
    pub tables: Tables<'p>,
}

/// Matches steps on one page. It is made anew for each call of the search, around its memory.
pub struct Matcher<'a, 'p> {
    pub document: &'a Document,
    pub variant: &'p LinkedVariant,
    /// The stretch that is searched.
    pub range: &'a Window<'p>,
    pub memory: &'a mut Memory<'p>,
}

impl<'p> Matcher<'_, 'p> {
    /// Matches from a step to the end, adding to `log`. Returns where the match ends.
    ///
    /// After a failure the log may have further entries, which mean nothing.
    pub fn run(
        &mut self,
        step: StepIndex,
        cursor: usize,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<usize> {
        let floor = self.memory.choices.len();
        let mut failures = Failures::default();
        let mut at = Position::at(Some(step), cursor);
        let end = loop {
            let Some(step) = at.step else {
                break Some(at.cursor);
            };
            let next = self.advance(step, at, window, &mut failures, log);
            match next.or_else(|| self.choose(floor, window, &mut failures, log)) {
                Some(next) => at = next,
                None => break None,
            }
        };
        self.memory.choices.truncate(floor);
        end
    }

    /// Runs one step. None means that it has failed, or has added a choice to go on from.
    fn advance(
        &mut self,
        index: StepIndex,
        at: Position<'p>,
        window: &Window<'p>,
        failures: &mut Failures,
        log: &mut Log<'p>,
    ) -> Option<Position<'p>> {
        let Position { cursor, text, .. } = at;
        match self.variant.step(index) {
            Step::Seek(seek) => {
                let seeking = self.begin_seeking(seek, at, window, failures, log);
                self.add_choice(Ways::Landings(seeking), log);
                None
            }
            Step::Close => {
                let fits =
                    text.is_none_or(|text| self.take(text, cursor, window.end, &window.holes, log));
                fits.then_some(Position::at(None, cursor))
            }
            Step::Expect(expect) => Some(Position {
                text: Some(text.map_or(&expect.text, |text| text.then(&expect.text))),
                ..at.going_to(expect.next)
            }),
            Step::Finish(finish) => Some(Position::at(
                finish.next,
                self.finish(finish, at, window, log)?,
            )),
            Step::Choose(choose) => {
                self.add_choice(Ways::One(Some(at.going_to(choose.next))), log);
                for &other in choose.alternatives[1..].iter().rev() {
                    self.add_choice(Ways::One(Some(at.going_to(other))), log);
                }
                Some(at.going_to(choose.alternatives[0]))
            }
            Step::Repeat(repeat) => {
                self.add_choice(Ways::One(Some(at.going_to(repeat.next))), log);
                if let [only] = repeat.rounds[..] {
                    return Some(at.going_to(only));
                }
                let rounds = self.begin_rounds(&repeat.rounds, at, window, failures);
                self.add_choice(rounds, log);
                None
            }
            Step::Report(report) => {
                let window = Span::new(window.start, window.end);
                log.push(Entry::Reported {
                    point: report.point,
                    window,
                });
                Some(at.going_to(report.next))
            }
            Step::Anywhere(anywhere) => {
                self.anywhere(index, anywhere, window, log);
                Some(at.going_to(anywhere.next))
            }
            Step::Begin(begin) => {
                log.push(Entry::GroupBegan);
                Some(at.going_to(begin.next))
            }
            Step::DataRow(row) => self
                .is_data_row(row, window)
                .then_some(Position::at(Some(row.next), cursor)),
            // These do not depend on the cursor, so a second visit would fail as the first has.
            Step::Column(_) | Step::Columns(_)
                if failures
                    .insert(Failure::visited(index, text), cursor)
                    .is_some() =>
            {
                None
            }
            Step::Column(column) => {
                let cursor = self.match_column(column, cursor, text, window, log)?;
                Some(Position::at(Some(column.next), cursor))
            }
            Step::Columns(columns) => {
                let cursor = self.match_columns(columns, cursor, text, window, log)?;
                Some(Position::at(Some(columns.next), cursor))
            }
        }
    }

    /// Whether the page's text between two places fits. If so, it is added to the log.
    pub fn take(
        &mut self,
        mut text: &'p TextPattern,
        start: usize,
        end: usize,
        holes: &SharedHoles,
        log: &mut Log<'p>,
    ) -> bool {
        if !text.holder.is_empty() {
            text = self.as_page_holds(text, start, end);
        }
        let fits = self.test(text, start, end, holes) == TextOutcome::Fits;
        if fits {
            // A nested record's log waits for its turn, so it keeps no holes that it has no use for.
            let holes = holes
                .as_ref()
                .filter(|holes| !holes.near(start, end).is_empty());
            log.push(Entry::Text(text, Span::new(start, end), holes.cloned()));
        }
        fits
    }

    /// Compares the page's text between two places with a pattern.
    pub fn test(
        &mut self,
        text: &TextPattern,
        start: usize,
        end: usize,
        holes: &SharedHoles,
    ) -> TextOutcome {
        if text.fits_anything {
            return TextOutcome::Fits;
        }
        let holes = touching(holes, start, end);
        self.memory
            .reader
            .test(self.document.text(), text, start, end, &holes)
    }

    /// The pattern for the content of a title, script or the like, which in XML is markup.
    fn as_page_holds(&self, text: &'p TextPattern, start: usize, end: usize) -> &'p TextPattern {
        let document = self.document;
        if text.raw {
            let is_markup = text.fits_anything && document.is_xml();
            return if is_markup { text.for_markup() } else { text };
        }
        let holder = Name::of(&text.holder);
        let content = document.text().get(start..end).unwrap_or_default();
        let reads_alike = holder != Name::Xmp && !content.contains(&b'<');
        if reads_alike || document.end_of_text(holder, start) < end {
            text
        } else {
            text.for_text()
        }
    }

    /// Takes the text that is still expected. Returns where it ends, or None if the step fails.
    fn finish(
        &mut self,
        step: &Finish,
        at: Position<'p>,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<usize> {
        if step.needs_a_group && !has_matched_a_group(log) {
            return None;
        }
        let mut end = at.cursor;
        if let Some(text) = at
            .text
            .filter(|text| text.has_captures || !text.fits_anything)
        {
            let limit = self.limit(&step.fences, at.cursor, window, log);
            end = self.end_of_text(text, at.cursor, limit);
            if !self.take(text, at.cursor, end, &window.holes, log) {
                self.stall(step.ends == Ends::Template, text.offset, at.cursor, end);
                return None;
            }
        }
        match step.ends {
            Ends::Template => {}
            Ends::Group => log.push(Entry::GroupEnded),
            Ends::Round => log.push(Entry::RoundEnded),
        }
        Some(end)
    }

    /// Where a text ends that no tag of the template follows.
    fn end_of_text(&self, text: &TextPattern, start: usize, limit: usize) -> usize {
        let document = self.document;
        if !text.holder.is_empty() {
            let end = limit.min(document.end_of_text(Name::of(&text.holder), start));
            if end != start {
                return end;
            }
        }
        let is_in_template = |tag: &Token| {
            let mut tests = self.variant.opening_tags.iter();
            tests.any(|test| {
                test.finder.is_named(document.text(), tag) && test.fits(document.text(), tag)
            })
        };
        document
            .elements()
            .end_of_text(start, limit, is_in_template)
    }

    /// Adds the log of the first alternative that matches in the window, if any does.
    fn anywhere(
        &mut self,
        index: StepIndex,
        step: &Anywhere,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) {
        if let Some(found) = window.anywheres.borrow().get(&index) {
            log.extend_from_slice(found);
            return;
        }
        let (mut found, mut alternative) = (Log::new(), None);
        for (number, &first) in (0..).zip(&step.alternatives) {
            if self.run(first, window.start, window, &mut found).is_some() {
                self.move_to_innermost_label(first, window, &mut found);
                alternative = Some(number);
                break;
            }
            found.clear();
        }
        if let Some(point) = step.point {
            let window = Span::new(window.start, window.end);
            found.insert(
                0,
                Entry::AnywhereBegan {
                    point,
                    window,
                    alternative,
                },
            );
            found.push(Entry::AnywhereEnded);
        }
        log.extend_from_slice(&found);
        window.anywheres.borrow_mut().insert(index, found);
    }

    /// If the match began at a label that holds the same label, matches again from the inner one.
    ///
    /// A row whose value is empty has its label's text too, and would take the next row for the value.
    fn move_to_innermost_label(
        &mut self,
        first: StepIndex,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) {
        let Step::Seek(seek) = self.variant.step(first) else {
            return;
        };
        if !seek.text.as_ref().is_some_and(|text| text.is_label) {
            return;
        }
        let label_in = |log: &Log| log.iter().find_map(Entry::text_span);
        while let Some(label) = label_in(log) {
            let mut inner = Log::new();
            if seek.find(self.document, label.start, label.end).is_none()
                || self.run(first, label.start, window, &mut inner).is_none()
                || label_in(&inner).is_none_or(|inner_label| inner_label.start > label.end)
            {
                return;
            }
            *log = inner;
        }
    }

    /// Notes a failure, if it got further than any before it.
    pub fn stall(&mut self, required: bool, template_offset: usize, start: usize, end: usize) {
        let stall = Stall::new(required, template_offset, start, end);
        let furthest = &mut self.memory.furthest;
        if furthest.is_none_or(|furthest| stall.progress() > furthest.progress()) {
            *furthest = Some(stall);
        }
    }
}

/// Whether anything but reports has been logged since the latest `Begin`.
fn has_matched_a_group(log: &Log) -> bool {
    let latest = log.iter().rfind(|entry| !entry.is_report());
    !matches!(latest, Some(Entry::GroupBegan))
}
