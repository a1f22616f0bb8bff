//! The part of the page in which steps are matched, and the holes in it.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use super::log::Log;
use super::numbers::NumberMap;
use crate::markup::names::INLINE;
use crate::markup::{Name, Stretches};
use crate::matches::Hole;
use crate::program::StepIndex;

/// The records inside another record, which takes nothing from them.
#[derive(Default)]
pub struct Holes {
    pub stretches: Stretches,
    /// Those that are parts of a table. What would capture one is a layout table, and no record.
    pub layout: Stretches,
    ends_of_blocks: Vec<usize>,
}

impl Holes {
    /// Records are added in page order. `name` is that of the record's first tag.
    pub fn add_record(&mut self, name: Name, start: usize, end: usize) {
        self.stretches.add(start, end);
        if matches!(name, Name::Table | Name::Tr | Name::Td) {
            self.layout.add(start, end);
        }
        if !INLINE.contains(name) {
            self.ends_of_blocks.push(end);
        }
    }

    /// The indexes of the holes that lie between two places or touch them.
    pub fn near(&self, start: usize, end: usize) -> Range<usize> {
        let Stretches { starts, ends } = &self.stretches;
        ends.partition_point(|&place| place < start)..starts.partition_point(|&place| place <= end)
    }

    /// Where the last hole ends.
    pub fn end(&self) -> usize {
        self.stretches.ends.last().copied().unwrap_or(0)
    }
}

/// None where there are no holes. A window shares them with the texts that were taken from it.
pub type SharedHoles = Option<Arc<Holes>>;

/// The holes that lie between two places or touch them.
pub fn touching(holes: &SharedHoles, start: usize, end: usize) -> Vec<Hole> {
    let Some(holes) = holes else {
        return Vec::new();
    };
    let (starts, ends) = (&holes.stretches.starts, &holes.stretches.ends);
    let hole_at = |index: usize| Hole {
        start: starts[index],
        end: ends[index],
        is_block: holes.ends_of_blocks.binary_search(&ends[index]).is_ok(),
    };
    holes.near(start, end).map(hole_at).collect()
}

/// The searched range, or the content of one pair.
pub struct Window<'p> {
    pub start: usize,
    pub end: usize,
    pub holes: SharedHoles,
    /// What each `Anywhere` step found here, since that does not depend on the cursor.
    pub anywheres: RefCell<NumberMap<StepIndex, Log<'p>>>,
}

impl Window<'_> {
    pub fn new(start: usize, end: usize) -> Self {
        Self::with_holes(start, end, None)
    }

    pub fn with_holes(start: usize, end: usize, holes: SharedHoles) -> Self {
        Window {
            start,
            end,
            holes,
            anywheres: RefCell::default(),
        }
    }
}
