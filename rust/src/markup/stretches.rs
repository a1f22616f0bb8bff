//! A set of places in a page, kept as sorted ranges.

use super::Span;

/// Ranges that neither touch nor overlap. Each includes its start and not its end.
#[derive(Clone, Debug, Default)]
pub struct Stretches {
    pub starts: Vec<usize>,
    pub ends: Vec<usize>,
}

impl Stretches {
    pub fn new() -> Stretches {
        Stretches::default()
    }

    /// Add a range, merging it with those that it touches.
    pub fn add(&mut self, mut start: usize, mut end: usize) {
        if start >= end {
            return;
        }
        let first = self.ends.partition_point(|&other| other < start);
        let last = self.starts.partition_point(|&other| other <= end);
        if first < last {
            start = start.min(self.starts[first]);
            end = end.max(self.ends[last - 1]);
        }
        self.starts.splice(first..last, [start]);
        self.ends.splice(first..last, [end]);
    }

    pub fn covers(&self, place: usize) -> bool {
        let index = self.starts.partition_point(|&start| start <= place);
        index > 0 && place < self.ends[index - 1]
    }

    /// The first range between two places that is outside the set; it is empty if there is none.
    pub fn next_gap(&self, mut start: usize, mut end: usize) -> Span {
        let index = self.starts.partition_point(|&other| other <= start);
        if index > 0 {
            start = start.max(self.ends[index - 1]).min(end);
        }
        if index < self.starts.len() {
            end = end.min(self.starts[index]);
        }
        Span::new(start, end)
    }
}
