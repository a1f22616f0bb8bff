//! What the engine gives back. Each type stands for the one of its name in `template/matches.py`.
//!
//! Here all places are offsets in bytes. The bindings turn them into offsets in code points.

use std::sync::Arc;

/// How a stretch of the page is turned into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// Tags are left out and entities are decoded.
    Markup,
    /// As it is written.
    Script,
    /// Entities are decoded, and no "<" starts a tag.
    Title,
    /// Entities are decoded by the rules for an attribute's value.
    Attribute,
}

/// A record inside another record, which takes no text from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hole {
    pub start: usize,
    pub end: usize,
    /// A block keeps the words on its two sides apart.
    pub is_block: bool,
}

/// A capture's share of a text that also has literal words or other captures: `text[start..end]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// The captures of one pattern share it.
    pub text: Arc<[u8]>,
    pub start: usize,
    pub end: usize,
}

/// What one capture of the template took from the page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taken {
    /// The `number` of the capture in the program.
    pub capture: usize,
    pub reading: Reading,
    /// The whole text or attribute value that the capture's pattern fitted.
    pub start: usize,
    pub end: usize,
    /// The holes that lie in that stretch or touch it, in page order.
    pub holes: Vec<Hole>,
    /// None if the capture takes all of it.
    pub part: Option<Part>,
}

/// One round of a `<repeat>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Round {
    /// The `offset` of the repeat in the program.
    pub repeat: usize,
    pub taken: Vec<Event>,
}

/// The match passed a `Report` step, or an `Anywhere` that has a point.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reached {
    pub point: usize,
    /// The content of the innermost pair around the step; outside every pair, the searched range.
    pub start: usize,
    pub end: usize,
    /// For an `Anywhere`: which of its alternatives matched, and what that took.
    pub alternative: Option<usize>,
    pub taken: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Taken(Taken),
    Round(Round),
    Reached(Reached),
}

/// One place where the template fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub start: usize,
    pub end: usize,
    /// In template order.
    pub taken: Vec<Event>,
    /// A template made only of groups describes the page, and takes no one stretch of it.
    pub whole_page: bool,
    /// None of the groups of a `whole_page` match fitted.
    pub only_reports: bool,
}

/// Where a match could not go on.
///
/// A page may have a near miss at every tag, so places are 32 bits, which the limit on its size allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stall {
    /// Whether that part of the template is outside every group.
    pub required: bool,
    pub template_offset: u32,
    /// The stretch of the page in which that part of the template was sought.
    pub start: u32,
    pub end: u32,
}

impl Stall {
    pub fn new(required: bool, template_offset: usize, start: usize, end: usize) -> Self {
        Stall {
            required,
            template_offset: template_offset as u32,
            start: start as u32,
            end: end as u32,
        }
    }

    /// Of two stalls, the one with the greater progress got further.
    pub fn progress(&self) -> (bool, u32) {
        (self.required, self.template_offset)
    }
}

/// A near miss: a place where a record began but did not complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Miss {
    pub start: u32,
    /// The furthest that it got. None if its first element never ends.
    pub stall: Option<Stall>,
}
