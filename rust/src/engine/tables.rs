//! Finds the columns that a template's headings name in a page's tables.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::pattern::TextPattern;
use crate::markup::grid::Grid;
use crate::markup::headings::{HeadedColumn, Header, Heading, RowKind, SEPARATOR};
use crate::markup::Document;
use crate::matches::{Part, Reading, Taken};

/// It may stand before a column's highest heading, to say that nothing is above that one.
const TOP: &[u8] = b"/ ";

/// A column whose heading fits a pattern, with what the pattern's captures take from the heading.
#[derive(Clone)]
pub struct Fit {
    pub column: usize,
    pub taken: Vec<Taken>,
}

/// Tells the headers of a page apart, and sorts them by table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeaderId {
    grid: usize,
    header: usize,
}

/// A row of the page, with its table and its number there.
pub struct TableRow<'d> {
    pub grid: &'d Grid,
    pub number: usize,
    pub kind: RowKind,
    pub header_id: HeaderId,
    header: &'d Header,
}

impl<'d> TableRow<'d> {
    /// The row whose content starts at this place. None if the range cuts its tag short.
    pub fn at(document: &'d Document, start: usize) -> Option<Self> {
        let grids = document.grids();
        let place = grids.row_at(start)?;
        let table = grids.headed(place.grid, document.text());
        let row = table.rows[place.row];
        Some(Self {
            grid: &grids.all[place.grid],
            number: place.row,
            kind: row.kind,
            header_id: HeaderId {
                grid: place.grid,
                header: row.header,
            },
            header: &table.headers[row.header],
        })
    }
}

/// Compares each heading of the template with each header only once.
#[derive(Default)]
pub struct Fits {
    /// One list for all, since a page of many tables would spend its time on freeing small ones.
    all: Vec<Fit>,
    /// Their places in `all`. It is sorted, so that a search goes through memory in order, where a
    /// hash map would miss the processor's cache at each table.
    by_header_and_pattern: BTreeMap<(HeaderId, usize), Range<usize>>,
}

impl Fits {
    /// The columns that a pattern names in a row, from left to right.
    pub fn of(&mut self, pattern: &TextPattern, row: &TableRow) -> &[Fit] {
        let places = self
            .by_header_and_pattern
            .entry((row.header_id, pattern.id))
            .or_insert_with(|| add_fitting_columns(&mut self.all, pattern, row.header));
        &self.all[places.clone()]
    }
}

/// Returns where in `fits` they now are. `Column` in `template/program.py` has the rules.
fn add_fitting_columns(
    fits: &mut Vec<Fit>,
    pattern: &TextPattern,
    header: &Header,
) -> Range<usize> {
    let start = fits.len();
    for ends_at_lowest in [true, false] {
        let columns = header.columns.iter();
        fits.extend(columns.filter_map(|column| fit_of(pattern, column, ends_at_lowest)));
        if fits.len() > start {
            break;
        }
    }
    start..fits.len()
}

/// Tries the runs of headings that can name a column, shortest first.
fn fit_of(pattern: &TextPattern, column: &HeadedColumn, ends_at_lowest: bool) -> Option<Fit> {
    let path = &column.path[..];
    let named = |before: &[u8], way: &[Arc<Heading>]| {
        let texts: Vec<&[u8]> = way.iter().map(|heading| &heading.text[..]).collect();
        let name = [before, &texts.join(SEPARATOR)].concat();
        let spans = pattern.spans(&name)?;
        let taken = captured(pattern, &spans, &name, before.len(), way);
        Some(Fit {
            column: column.column,
            taken,
        })
    };
    if path.is_empty() {
        return named(b"", path);
    }
    let may_name_top = pattern.literals[0].starts_with(b"/");
    let ends = if ends_at_lowest {
        path.len()..path.len() + 1
    } else {
        1..path.len()
    };
    ends.rev().find_map(|end| {
        let fit = (0..end)
            .rev()
            .find_map(|start| named(b"", &path[start..end]));
        fit.or_else(|| may_name_top.then(|| named(TOP, &path[..end]))?)
    })
}

/// What the captures take from a column's name, whose first heading starts at `first`.
fn captured(
    pattern: &TextPattern,
    spans: &[Range<usize>],
    name: &[u8],
    first: usize,
    way: &[Arc<Heading>],
) -> Vec<Taken> {
    let mut taken = Vec::new();
    for (gap, span) in pattern.gaps.iter().zip(spans) {
        let Some(capture) = &gap.capture else {
            continue;
        };
        let mut at = first;
        for heading in way {
            let heading_end = at + heading.text.len();
            if span.start <= heading_end {
                taken.push(Taken {
                    capture: capture.number,
                    reading: Reading::Markup,
                    start: heading.start,
                    end: heading.end,
                    holes: Vec::new(),
                    part: Some(Part {
                        text: name[at..span.end.max(heading_end)].into(),
                        start: span.start.saturating_sub(at),
                        end: span.end.saturating_sub(at),
                    }),
                });
                break;
            }
            at = heading_end + SEPARATOR.len();
        }
    }
    taken
}
