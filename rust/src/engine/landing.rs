//! Finds the elements that fit a step.
//!
//! The stretches in which no element fits a step are remembered, so that none is searched twice.

use super::log::{Entry, Log};
use super::matcher::Matcher;
use super::rows::next_cell;
use super::steps::Seek;
use super::window::Window;
use crate::markup::characters::count_characters;
use crate::markup::{Document, Span, Token};

/// A stretch without a fitting element is remembered only if it has more characters than this.
const WORTH_REMEMBERING: usize = 256;
const MOST_BYTES_IN_A_CHARACTER: usize = 4;

/// An element that fits a step.
#[derive(Clone, Copy)]
pub struct Landing {
    pub tag: Token,
    /// Where the cursor goes.
    pub after: usize,
}

impl<'p> Matcher<'_, 'p> {
    /// The tag of the first element that fits from a place on. The log is left as it was.
    pub fn first_fit(
        &mut self,
        step: &'p Seek,
        start: usize,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<Token> {
        let log_length = log.len();
        let landing = self.first_landing(step, start, window.end, window, log)?;
        log.truncate(log_length);
        Some(landing.tag)
    }

    /// Lands on the first element that fits the step and whose tag is between two places.
    pub fn first_landing(
        &mut self,
        step: &'p Seek,
        mut start: usize,
        limit: usize,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<Landing> {
        while start < limit {
            let outside_holes = match &window.holes {
                Some(holes) => holes.stretches.next_gap(start, limit),
                None => Span::new(start, limit),
            };
            let gap = self.memory.barren.next_gap(step.index, outside_holes);
            if gap.start < gap.end {
                if let Some(landing) = self.first_landing_in(step, gap, window, log) {
                    return Some(landing);
                }
            }
            start = gap.end;
        }
        None
    }

    /// The same as `first_landing`, for a stretch that has no holes and is not known to be barren.
    fn first_landing_in(
        &mut self,
        step: &'p Seek,
        gap: Span,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<Landing> {
        let (mut landing, mut start, mut barren) = (None, gap.start, gap);
        while let Some(tag) = step.find(self.document, start, gap.end) {
            if let Some(after) = self.land(step, &tag, window, log) {
                (landing, barren.end) = (Some(Landing { tag, after }), tag.start);
                break;
            }
            start = tag.end;
            if is_cut_short(self.document, &tag, window) {
                self.memory.barren.add(step.index, barren.start, tag.start);
                barren.start = start;
            }
        }
        let has_tried = start > barren.start;
        let is_worth_it = match barren.end.saturating_sub(barren.start) {
            _ if has_tried && step.inside.is_some() => true,
            ..=WORTH_REMEMBERING => false,
            // What is remembered decides which elements are tried again and leave a stall, so this
            // must count as Python does.
            bytes if bytes <= WORTH_REMEMBERING * MOST_BYTES_IN_A_CHARACTER => {
                count_characters(barren.of(self.document.text())) > WORTH_REMEMBERING
            }
            _ => true,
        };
        if is_worth_it {
            self.memory.barren.add(step.index, barren.start, barren.end);
        }
        landing
    }

    pub fn land_on_next_cell(
        &mut self,
        step: &'p Seek,
        start: usize,
        limit: usize,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<Landing> {
        let tag = next_cell(self.document, step.name, start, limit)?;
        if window
            .holes
            .as_ref()
            .is_some_and(|holes| holes.stretches.covers(tag.start))
        {
            return None;
        }
        let after = self.land(step, &tag, window, log)?;
        Some(Landing { tag, after })
    }

    /// Matches an element whose tag fits the step. Returns where the cursor goes.
    ///
    /// What its attributes and its content give is added to the log; after a failure, nothing is.
    pub fn land(
        &mut self,
        step: &'p Seek,
        tag: &Token,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<usize> {
        let log_length = log.len();
        if step.has_attributes {
            log.push(Entry::Attributes(&step.test, *tag));
        }
        if step.may_start_record {
            log.push(Entry::Landed(tag.start));
        }
        if !step.is_pair {
            return Some(tag.end);
        }
        let after = self.match_content(step, tag, window, log);
        if after.is_none() {
            log.truncate(log_length);
        }
        after
    }

    fn match_content(
        &mut self,
        step: &'p Seek,
        tag: &Token,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<usize> {
        let closing = self.document.elements().end(tag, window.end)?;
        let (start, end, mut after) = (tag.end, closing.start, closing.end);
        let holes = if step.outermost {
            self.holes_in(start, end)
        } else {
            window.holes.clone()
        };
        if let Some(holes) = holes.as_ref().filter(|_| step.outermost) {
            // A record that starts inside may end beyond this element, and its tags are its own there too.
            after = after.max(holes.end());
        }
        if let Some(text) = &step.text {
            if !self.take(text, start, end, &holes, log) {
                self.stall(step.needed_by_record, text.offset, start, end);
                return None;
            }
        } else if let Some(inside) = step.inside {
            self.run(inside, start, &Window::with_holes(start, end, holes), log)?;
        }
        Some(after)
    }
}

/// Whether the element would end elsewhere in a wider window, where it might then fit.
fn is_cut_short(document: &Document, tag: &Token, window: &Window) -> bool {
    let (elements, size) = (document.elements(), document.size());
    window.end < size && elements.end(tag, window.end) != elements.end(tag, size)
}
