//! Runs the steps that read a table's row by its headings.
//!
//! Their window is always the content of a `<tr>`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::log::{Entry, Log};
use super::matcher::Matcher;
use super::numbers::NumberMap;
use super::pattern::TextPattern;
use super::steps::{Column, DataRow, Step};
use super::tables::{Fit, Fits, HeaderId, TableRow};
use super::window::Window;
use crate::markup::grid::Cell;
use crate::markup::headings::RowKind;
use crate::markup::syntax::token_at;
use crate::program::{Columns, StepIndex};

/// What one search has found out about the page's tables.
#[derive(Default)]
pub struct Tables<'p> {
    fits: Fits,
    /// What each cell that reaches down from a row above gave, so that it is matched only once.
    /// The key is the step and the start of the cell's tag.
    from_above: NumberMap<(StepIndex, usize), Option<Log<'p>>>,
    /// For each header and each repeat, known by its offset: its rounds from left to right.
    rounds: BTreeMap<(HeaderId, usize), Arc<[Round<'p>]>>,
}

/// A column at which a round of a repeat may begin.
struct Round<'p> {
    first: &'p Column,
    fit: Fit,
}

impl<'p> Matcher<'_, 'p> {
    /// Whether a row is no row of headings, and its table has any of the template's columns.
    pub fn could_be_record(&mut self, step: &DataRow, content_start: usize) -> bool {
        let Some(row) = TableRow::at(self.document, content_start) else {
            return false;
        };
        let mut headings = step.headings.iter().chain(&step.repeated_headings);
        row.kind != RowKind::Headings
            && headings.any(|heading| !self.memory.tables.fits.of(heading, &row).is_empty())
    }

    /// Whether the row holds data, and none of the step's headings fits several of its columns.
    pub fn is_data_row(&mut self, step: &DataRow, window: &Window) -> bool {
        let Some(row) = TableRow::at(self.document, window.start) else {
            return false;
        };
        let stalled_at = if row.kind == RowKind::Data {
            let fits = &mut self.memory.tables.fits;
            let ambiguous = step
                .headings
                .iter()
                .find(|heading| fits.of(heading, &row).len() > 1);
            ambiguous.map(|heading| heading.offset)
        } else {
            Some(step.offset)
        };
        if let Some(offset) = stalled_at {
            self.stall(step.needed_by_record, offset, window.start, window.end);
        }
        stalled_at.is_none()
    }

    /// Matches the cell under one heading, and the text before it. Returns where the cursor goes.
    pub fn match_column(
        &mut self,
        step: &'p Column,
        cursor: usize,
        text: Option<&'p TextPattern>,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<usize> {
        let row = TableRow::at(self.document, window.start)?;
        let is_required = self.variant.seek(step.td).needed_by_record;
        let log_length = log.len();
        let place = match self.memory.tables.fits.of(&step.heading, &row) {
            [fit] => {
                log_heading(fit, log);
                row.grid
                    .cell_at(row.number, fit.column)
                    .map(|cell| (fit.column, cell))
            }
            _ => None,
        };
        let Some((column, cell)) =
            place.filter(|(_, cell)| self.read_cell(step, cell, &row, window, log))
        else {
            self.stall(is_required, step.heading.offset, window.start, window.end);
            return None;
        };
        if let Some(text) = text {
            let (cell_entries, end) = (log.len() - log_length, cursor.max(cell.tag_start));
            if !self.take(text, cursor, end, &window.holes, log) {
                self.stall(is_required, text.offset, cursor, end);
                return None;
            }
            // The text comes before the cell in the template, and so in the log.
            log[log_length..].rotate_left(cell_entries);
        }
        Some(after_column(&row, column, window))
    }

    /// Matches one round for each column that fits. The cursor stays.
    pub fn match_columns(
        &mut self,
        step: &Columns,
        cursor: usize,
        text: Option<&'p TextPattern>,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> Option<usize> {
        let row = TableRow::at(self.document, window.start)?;
        if text.is_some_and(|text| !self.take(text, cursor, cursor, &None, log)) {
            return None;
        }
        let (mut taken_column, column_after) = (None, row.grid.column_after(row.number));
        let rounds = self.rounds_of(step, &row);
        for Round { first, fit } in rounds
            .iter()
            .take_while(|round| round.fit.column < column_after)
        {
            if taken_column == Some(fit.column) {
                continue;
            }
            let Some(cell) = row.grid.cell_at(row.number, fit.column) else {
                continue;
            };
            let log_length = log.len();
            log.push(Entry::RoundBegan(step.offset));
            log_heading(fit, log);
            let after = after_column(&row, fit.column, window);
            if self.read_cell(first, cell, &row, window, log)
                && self.run(first.next, after, window, log).is_some()
            {
                taken_column = Some(fit.column);
            } else {
                log.truncate(log_length);
            }
        }
        Some(cursor)
    }

    fn rounds_of(&mut self, step: &Columns, row: &TableRow) -> Arc<[Round<'p>]> {
        let Tables { fits, rounds, .. } = &mut self.memory.tables;
        let rounds = rounds
            .entry((row.header_id, step.offset))
            .or_insert_with(|| {
                let mut rounds = Vec::new();
                for &index in &step.rounds {
                    let Step::Column(first) = self.variant.step(index) else {
                        unreachable!("the rounds of Columns start with a Column");
                    };
                    let fits = fits.of(&first.heading, row).iter().cloned();
                    rounds.extend(fits.map(|fit| Round { first, fit }));
                }
                rounds.sort_by_key(|round| round.fit.column);
                rounds.into()
            });
        Arc::clone(rounds)
    }

    /// Whether a cell fits. If so, what it gives is added to the log.
    fn read_cell(
        &mut self,
        step: &Column,
        cell: &Cell,
        row: &TableRow,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> bool {
        if cell.row == row.number {
            return self.land_on_cell(step, cell, window, log);
        }
        let key = (step.index, cell.tag_start);
        if !self.memory.tables.from_above.contains_key(&key) {
            let (above, mut entries) = (Window::new(cell.tag_start, window.start), Log::new());
            let fits = self.land_on_cell(step, cell, &above, &mut entries);
            self.memory
                .tables
                .from_above
                .insert(key, fits.then_some(entries));
        }
        let entries = &self.memory.tables.from_above[&key];
        log.extend(entries.iter().flatten().cloned());
        entries.is_some()
    }

    fn land_on_cell(
        &mut self,
        step: &Column,
        cell: &Cell,
        window: &Window<'p>,
        log: &mut Log<'p>,
    ) -> bool {
        if cell.start > window.end {
            return false;
        }
        let seek = self
            .variant
            .seek(if cell.is_th { step.th } else { step.td });
        // The usual cell asks for nothing but its text, and the grid knows where that is.
        let only_text = seek
            .text
            .as_ref()
            .filter(|_| !(seek.has_attributes || seek.may_start_record));
        if only_text.is_some_and(|text| {
            self.take(
                text,
                cell.start,
                cell.end.min(window.end),
                &window.holes,
                log,
            )
        }) {
            return true;
        }
        token_at(self.document.text(), cell.tag_start).is_some_and(|tag| {
            seek.fits_at(self.document, &tag) && self.land(seek, &tag, window, log).is_some()
        })
    }
}

fn log_heading(fit: &Fit, log: &mut Log) {
    log.extend(
        fit.taken
            .iter()
            .map(|taken| Entry::Taken(Box::new(taken.clone()))),
    );
}

/// The place after the row's own last cell up to a column.
fn after_column(row: &TableRow, column: usize, window: &Window) -> usize {
    let own = row.grid.own_cell_up_to(row.number, column);
    own.map_or(window.start, |own| own.end.min(window.end))
}
