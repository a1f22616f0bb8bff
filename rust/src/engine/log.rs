//! The log: what a match in progress has passed and taken, in template order.
//!
//! Going back to an earlier choice cuts the log short. Most entries are thrown away unread, so they
//! hold only places. [`add_events`] gives those of a finished match their public form.

use std::sync::Arc;

use super::pattern::TextPattern;
use super::tagtest::TagTest;
use super::window::{touching, SharedHoles};
use crate::markup::{Span, Token};
use crate::matches::{Event, Hole, Part, Reached, Reading, Round, Taken};

#[derive(Clone)]
pub enum Entry<'p> {
    /// Page text that the pattern fits.
    Text(&'p TextPattern, Span, SharedHoles),
    /// A tag whose attributes fit the test.
    Attributes(&'p TagTest, Token),
    /// What a capture took from the heading of a column.
    Taken(Box<Taken>),
    /// These two are around one round of the repeat with this offset.
    RoundBegan(usize),
    RoundEnded,
    /// The match took the tag at this place, which could have started a record.
    Landed(usize),
    /// These two show whether a group matched, even if it took nothing.
    GroupBegan,
    GroupEnded,
    /// A `Report` step was passed.
    Reported {
        point: usize,
        window: Span,
    },
    /// These two are around what an `Anywhere` with a point took.
    AnywhereBegan {
        point: usize,
        window: Span,
        alternative: Option<u32>,
    },
    AnywhereEnded,
}

impl Entry<'_> {
    /// Whether it does not show that anything has matched.
    pub fn is_report(&self) -> bool {
        matches!(
            self,
            Entry::Reported { .. } | Entry::AnywhereBegan { .. } | Entry::AnywhereEnded
        )
    }

    /// The stretch of the page that it stands for, if it is a text.
    pub fn text_span(&self) -> Option<Span> {
        match self {
            Entry::Text(_, span, _) => Some(*span),
            _ => None,
        }
    }
}

pub type Log<'p> = Vec<Entry<'p>>;

/// Adds what each capture took, up to the end of the log or of the round or anywhere that is open.
///
/// It recurses on the template's groups, never on the page.
pub fn add_events(entries: &mut std::slice::Iter<Entry>, markup: &[u8], events: &mut Vec<Event>) {
    while let Some(entry) = entries.next() {
        match entry {
            Entry::Text(pattern, span, holes) if pattern.has_captures => {
                let holes = touching(holes, span.start, span.end);
                add_captures(markup, pattern, pattern.reading, *span, holes, events);
            }
            Entry::Attributes(test, tag) => {
                for value in test.values(markup, tag) {
                    let span = Span::new(value.start, value.end);
                    add_captures(
                        markup,
                        value.pattern,
                        Reading::Attribute,
                        span,
                        Vec::new(),
                        events,
                    );
                }
            }
            Entry::Taken(taken) => events.push(Event::Taken(Taken::clone(taken))),
            &Entry::RoundBegan(repeat) => {
                let mut taken = Vec::new();
                add_events(entries, markup, &mut taken);
                events.push(Event::Round(Round { repeat, taken }));
            }
            &Entry::Reported { point, window } => {
                events.push(Event::Reached(reached(point, window)))
            }
            &Entry::AnywhereBegan {
                point,
                window,
                alternative,
            } => {
                let mut reached = reached(point, window);
                reached.alternative = alternative.map(|index| index as usize);
                add_events(entries, markup, &mut reached.taken);
                events.push(Event::Reached(reached));
            }
            Entry::RoundEnded | Entry::AnywhereEnded => return,
            Entry::Text(..) | Entry::Landed(_) | Entry::GroupBegan | Entry::GroupEnded => {}
        }
    }
}

fn reached(point: usize, window: Span) -> Reached {
    Reached {
        point,
        start: window.start,
        end: window.end,
        alternative: None,
        taken: Vec::new(),
    }
}

/// Shares out a text among the captures of a pattern that it fits.
fn add_captures(
    markup: &[u8],
    pattern: &TextPattern,
    reading: Reading,
    Span { start, end }: Span,
    holes: Vec<Hole>,
    events: &mut Vec<Event>,
) {
    let taken = |capture, holes, part| {
        Event::Taken(Taken {
            capture,
            reading,
            start,
            end,
            holes,
            part,
        })
    };
    if let Some(lone) = &pattern.lone {
        events.push(taken(lone.number, holes, None));
        return;
    }
    let shares = pattern.share_out(markup, reading, start, end, &holes);
    let text: Arc<[u8]> = Arc::from(&*shares.text);
    for (gap, span) in pattern.gaps.iter().zip(shares.spans) {
        if let Some(capture) = &gap.capture {
            let part = Part {
                text: Arc::clone(&text),
                start: span.start,
                end: span.end,
            };
            events.push(taken(capture.number, holes.clone(), Some(part)));
        }
    }
}
