//! Finds how far a step may look: up to the next record or round, or to what follows a repeat.

use super::log::Log;
use super::matcher::Matcher;
use super::numbers::NumberMap;
use super::steps::Seek;
use super::window::Window;
use crate::markup::{Document, Name, Names, Span};
use crate::program::{Fence, StepIndex};

const HOLDERS: Names = Names::of(&[Name::Li, Name::Tr, Name::Article]);

/// The last answers for each probe. All the steps of a record ask about the same next record.
#[derive(Default)]
pub struct KnownFences {
    tags: NumberMap<StepIndex, KnownTag>,
    holders: NumberMap<StepIndex, KnownHolder>,
}

/// The first tag that fits in a stretch. It is also the first from every place up to that tag.
struct KnownTag {
    searched: Span,
    tag: Option<Span>,
}

/// An answer of `start_of_holder`. It holds for every cursor from this one up to the barrier.
struct KnownHolder {
    cursor: usize,
    place: usize,
    barrier: usize,
}

impl<'p> Matcher<'_, 'p> {
    /// The place before which a step's tag must lie. The log is left as it was.
    pub fn limit(
        &mut self,
        fences: &[Fence],
        cursor: usize,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> usize {
        let mut limit = window.end;
        for fence in fences {
            let Some(tag) = self.tag_of(self.variant.seek(fence.probe), cursor, window, log) else {
                continue;
            };
            let barrier = if fence.covers_holder {
                self.holder(fence.probe, cursor, tag.start)
            } else {
                tag.start
            };
            limit = limit.min(if fence.may_land && barrier == tag.start {
                tag.end
            } else {
                barrier
            });
        }
        limit
    }

    /// The tag at which a probe first fits. Where only the tag counts, the last answer is used again.
    fn tag_of(
        &mut self,
        probe: &'p Seek,
        cursor: usize,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<Span> {
        if probe.is_pair || window.holes.is_some() {
            return Some(self.first_fit(probe, cursor, window, log)?.span());
        }
        if let Some(&KnownTag { searched, tag }) = self.memory.fences.tags.get(&probe.index) {
            let last_cursor = tag.map_or(searched.end, |tag| tag.start);
            if searched.end == window.end && (searched.start..=last_cursor).contains(&cursor) {
                return tag;
            }
        }
        let tag = self
            .first_fit(probe, cursor, window, log)
            .map(|tag| tag.span());
        let searched = Span::new(cursor, window.end);
        self.memory
            .fences
            .tags
            .insert(probe.index, KnownTag { searched, tag });
        tag
    }

    /// The same as `start_of_holder`, but the last answer is used again while it holds.
    fn holder(&mut self, probe: StepIndex, cursor: usize, place: usize) -> usize {
        match self.memory.fences.holders.get(&probe) {
            Some(known)
                if known.place == place && (known.cursor..=known.barrier).contains(&cursor) =>
            {
                known.barrier
            }
            _ => {
                let barrier = start_of_holder(self.document, cursor, place);
                self.memory.fences.holders.insert(
                    probe,
                    KnownHolder {
                        cursor,
                        place,
                        barrier,
                    },
                );
                barrier
            }
        }
    }
}

/// Where the first li, tr or article opens that holds `place`; or else `place` itself.
fn start_of_holder(document: &Document, mut start: usize, place: usize) -> usize {
    while let Some(tag) = document.find(HOLDERS, start, place) {
        start = tag.end;
        if !tag.is_closing() {
            match document.elements().end(&tag, document.size()) {
                Some(closing) if closing.start <= place => start = closing.end,
                _ => return tag.start,
            }
        }
    }
    place
}
