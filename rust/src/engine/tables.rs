//! Finds the columns that a template's headings name in a page's tables.

use std::ops::Range;
use std::sync::Arc;

use super::numbers::NumberMap;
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

/// Tells the headers of a page apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    by_pattern_and_header: NumberMap<(usize, HeaderId), Vec<Fit>>,
}

impl Fits {
    /// The columns that a pattern names in a row, from left to right.
    pub fn of(&mut self, pattern: &TextPattern, row: &TableRow) -> &[Fit] {
        self.by_pattern_and_header
            .entry((pattern.id, row.header_id))
            .or_insert_with(|| fitting_columns(pattern, row.header))
    }
}

/// `Column` in `template/program.py` has the rules.
fn fitting_columns(pattern: &TextPattern, header: &Header) -> Vec<Fit> {
    let fits = |ends_at_lowest| -> Vec<Fit> {
        let columns = header.columns.iter();
        let mut fits = Vec::with_capacity(1); // Most patterns name one column.
        fits.extend(columns.filter_map(|column| fit_of(pattern, column, ends_at_lowest)));
        fits
    };
    let at_lowest = fits(true);
    if at_lowest.is_empty() {
        fits(false)
    } else {
        at_lowest
    }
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
