//! Remembers, for each step, the stretches of the page in which no element fits it.

use std::collections::BTreeMap;

use crate::markup::Span;
use crate::program::StepIndex;

/// For each step, the starts of its stretches by their ends. They neither touch nor overlap.
///
/// Nested records are tried last first, so a sorted list would be shifted along for each of them.
#[derive(Default)]
pub struct Barren(Vec<BTreeMap<usize, usize>>);

impl Barren {
    /// Adds a stretch, merging it with those that it touches.
    pub fn add(&mut self, step: StepIndex, mut start: usize, end: usize) {
        if start >= end {
            return;
        }
        if self.0.len() <= step {
            self.0.resize_with(step + 1, BTreeMap::new);
        }
        let stretches = &mut self.0[step];
        while let Some((&known_end, known_start)) = stretches.range_mut(start..).next() {
            if *known_start > end {
                break;
            }
            start = start.min(*known_start);
            if known_end >= end {
                *known_start = start;
                return;
            }
            stretches.remove(&known_end);
        }
        stretches.insert(end, start);
    }

    /// The first part of a span that is not known to be barren. It is empty if there is none.
    pub fn next_gap(&self, step: StepIndex, mut gap: Span) -> Span {
        let Some(stretches) = self.0.get(step).filter(|known| !known.is_empty()) else {
            return gap;
        };
        for (&end, &start) in stretches.range(gap.start + 1..) {
            if start > gap.start {
                gap.end = gap.end.min(start);
                break;
            }
            gap.start = gap.end.min(end);
        }
        gap
    }
}
