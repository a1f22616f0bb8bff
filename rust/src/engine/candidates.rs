//! Tries each tag at which a record may start, and keeps the records apart.

use std::sync::Arc;

use super::log::{Entry, Log};
use super::matcher::Matcher;
use super::steps::{DataRow, Seek, Step};
use super::window::{Holes, SharedHoles};
use crate::markup::Token;
use crate::matches::{Miss, Stall};
use crate::program::RecordStart;

/// A tag at which a record may start.
#[derive(Clone, Copy)]
struct Candidate<'p> {
    tag: Token,
    start: &'p RecordStart,
    /// A match has landed on its tag, so no further record starts there.
    is_taken: bool,
}

/// What came of matching from one candidate.
#[derive(Clone, Copy)]
enum Outcome {
    Record {
        end: usize,
    },
    Failed(Option<Stall>),
    /// It would capture other records as a layout table does, so it is neither a record nor a near miss.
    Layout,
}

/// A record that has matched.
pub struct Record<'p> {
    pub start: usize,
    pub end: usize,
    pub record_start: &'p RecordStart,
}

/// The candidates of one stretch, and what is known of them so far.
#[derive(Default)]
pub struct Candidates<'p> {
    /// In page order.
    all: Vec<Candidate<'p>>,
    /// The index of the one whose turn is next.
    next: usize,
    /// The last ones, last first, were tried ahead of their turn to learn whether they are holes.
    ahead: Vec<(Outcome, Log<'p>)>,
    /// The index and the end of each of those that matched, last first.
    matched_ahead: Vec<(usize, usize)>,
    has_holes: bool,
    misses: Vec<Miss>,
}

impl Candidates<'_> {
    /// The index of the first candidate from a place on.
    fn first_from(&self, place: usize) -> usize {
        // The place is nearly always just before the one whose turn is next.
        let is_before = |index: usize| {
            self.all
                .get(index)
                .is_some_and(|each| each.tag.start < place)
        };
        if self.next > 0 && is_before(self.next - 1) && !is_before(self.next) {
            return self.next;
        }
        self.all
            .partition_point(|candidate| candidate.tag.start < place)
    }

    /// The index and the end of the first candidate from a place on that has matched ahead of its turn.
    fn next_matched(&self, place: usize) -> Option<(usize, usize)> {
        let first = self.first_from(place);
        let count = self
            .matched_ahead
            .partition_point(|&(index, _)| index >= first);
        self.matched_ahead[..count].last().copied()
    }

    fn take_tag_at(&mut self, place: usize) {
        let first = self.first_from(place);
        for candidate in self.all[first..]
            .iter_mut()
            .take_while(|each| each.tag.start == place)
        {
            candidate.is_taken = true;
        }
    }

    /// Of several near misses at one tag, the last counts.
    fn add_miss(&mut self, miss: Miss) {
        match self.misses.last_mut() {
            Some(last) if last.start == miss.start => *last = miss,
            _ => self.misses.push(miss),
        }
    }

    /// Hands over the near misses, once every candidate has had its turn.
    pub fn take_misses(&mut self) -> Vec<Miss> {
        let mut misses = std::mem::take(&mut self.misses);
        misses.retain(|miss| !self.all[self.first_from(miss.start as usize)].is_taken);
        misses
    }
}

impl<'p> Matcher<'_, 'p> {
    pub fn find_candidates(&mut self) {
        let all = &mut self.memory.candidates.all;
        for start in &self.variant.starts {
            let (first, probe) = (
                self.variant.seek(start.first),
                self.variant.seek(start.probe),
            );
            let mut place = self.range.start;
            while let Some(tag) = first.find(self.document, place, self.range.end) {
                all.push(Candidate {
                    tag,
                    start,
                    is_taken: false,
                });
                place = tag.end;
            }
            if !probe.is_pair {
                self.memory.barren.add(probe.index, place, self.range.end);
            }
        }
        if self.variant.starts.len() > 1 {
            all.sort_by_key(|candidate| candidate.tag.start);
        }
    }

    /// Gives the candidates their turns until one is a record, whose entries then replace those of `log`.
    pub fn next_record(&mut self, log: &mut Log<'p>) -> Option<Record<'p>> {
        loop {
            let candidates = &mut self.memory.candidates;
            let candidate = *candidates.all.get(candidates.next)?;
            candidates.next += 1;
            if candidate.is_taken {
                continue;
            }
            let outcome = match candidates
                .ahead
                .get_mut(candidates.all.len() - candidates.next)
            {
                Some((outcome, entries)) => {
                    *log = std::mem::take(entries);
                    *outcome
                }
                None => self.attempt(candidate, log),
            };
            let start = candidate.tag.start;
            match outcome {
                Outcome::Record { end } => {
                    for entry in log.iter() {
                        if let Entry::Landed(place) = entry {
                            self.memory.candidates.take_tag_at(*place);
                        }
                    }
                    return Some(Record {
                        start,
                        end,
                        record_start: candidate.start,
                    });
                }
                Outcome::Failed(stall) if self.is_near_miss(candidate, log) => {
                    let start = start as u32;
                    self.memory.candidates.add_miss(Miss { start, stall });
                }
                Outcome::Failed(_) | Outcome::Layout => {}
            }
        }
    }

    fn is_near_miss(
        &mut self,
        Candidate { tag, start, .. }: Candidate<'p>,
        log: &mut Log<'p>,
    ) -> bool {
        match self.data_row_in(self.variant.seek(start.first)) {
            Some(row) => self.could_be_record(row, tag.end),
            None => self
                .land(self.variant.seek(start.probe), &tag, self.range, log)
                .is_some(),
        }
    }

    fn data_row_in(&self, pair: &Seek) -> Option<&'p DataRow> {
        match self.variant.step(pair.inside?) {
            Step::DataRow(row) => Some(row),
            _ => None,
        }
    }

    fn attempt(&mut self, candidate: Candidate<'p>, log: &mut Log<'p>) -> Outcome {
        let first = self.variant.seek(candidate.start.first);
        // This may run in the middle of another attempt, whose furthest stall must be kept.
        let outer_stall = self.memory.furthest.take();
        log.clear();
        let mut end = self.land(first, &candidate.tag, self.range, log);
        if let (Some(cursor), Some(next)) = (end, first.next) {
            end = self.run(next, cursor, self.range, log);
        }
        let stall = std::mem::replace(&mut self.memory.furthest, outer_stall);
        let Some(end) = end else {
            return Outcome::Failed(stall);
        };
        let may_be_layout = self.memory.candidates.has_holes && self.data_row_in(first).is_none();
        if may_be_layout && log.iter().any(captures_layout) {
            return Outcome::Layout;
        }
        Outcome::Record { end }
    }

    /// The records that start between two places.
    pub fn holes_in(&mut self, mut start: usize, end: usize) -> SharedHoles {
        let first = self.memory.candidates.first_from(start);
        if self.memory.candidates.all.get(first)?.tag.start >= end {
            return None;
        }
        self.attempt_ahead(first);
        let candidates = &mut self.memory.candidates;
        let mut holes: Option<Holes> = None;
        while let Some((index, record_end)) = candidates.next_matched(start) {
            let tag = candidates.all[index].tag;
            if tag.start >= end {
                break;
            }
            holes
                .get_or_insert_default()
                .add_record(tag.name, tag.start, record_end);
            (start, candidates.has_holes) = (record_end, true);
        }
        holes.map(Arc::new)
    }

    /// Tries every candidate from an index on.
    ///
    /// It goes last first, so that each attempt finds its own holes known, and none of this recurses.
    fn attempt_ahead(&mut self, first: usize) {
        let untried = self.memory.candidates.all.len() - self.memory.candidates.ahead.len();
        let mut log = Log::new();
        for index in (first..untried).rev() {
            let outcome = self.attempt(self.memory.candidates.all[index], &mut log);
            let mut entries = Log::new();
            if let Outcome::Record { end } = outcome {
                self.memory.candidates.matched_ahead.push((index, end));
                entries = log.clone();
            }
            self.memory.candidates.ahead.push((outcome, entries));
        }
    }
}

/// Whether it is a captured text with a hole that is a table, a row or a cell.
fn captures_layout(entry: &Entry) -> bool {
    match entry {
        Entry::Text(pattern, span, Some(holes))
            if pattern.has_captures && span.start < span.end =>
        {
            holes.layout.next_gap(span.start, span.end) != *span
        }
        _ => false,
    }
}
