//! Which rows of a table are its headings, and what each column is called.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::characters::casefold;
use super::grid::{Cell, Grid};
use super::text::text_of;

/// It stands between the headings on the way to a column, as in "2024 / Q1".
pub const SEPARATOR: &[u8] = b" / ";
/// Only so many rows of headings, counted from the lowest, name a column.
const MOST_LEVELS: usize = 8;
/// Only so many characters of a heading count.
const LONGEST_HEADING: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Data,
    /// A row of headings, or a repeat of one further down.
    Headings,
    /// One cell across the whole table, such as the title of a section.
    Banner,
}

/// The text of a heading, and the stretch of the page that it is read from.
#[derive(Debug)]
pub struct Heading {
    pub text: Vec<u8>,
    pub start: usize,
    pub end: usize,
}

/// A column of the grid with the headings above it, highest first. Empty headings are left out.
#[derive(Debug)]
pub struct HeadedColumn {
    pub column: usize,
    pub path: Vec<Arc<Heading>>,
}

/// Some rows of headings, which name the columns of the rows below them.
#[derive(Debug)]
pub struct Header {
    pub columns: Vec<HeadedColumn>,
}

/// What a row is for.
#[derive(Clone, Copy, Debug)]
pub struct HeadedRow {
    pub kind: RowKind,
    /// The header that is in force there, as a position in `HeadedTable::headers`.
    pub header: usize,
}

/// A table's headers, and what each of its rows is for.
#[derive(Debug)]
pub struct HeadedTable {
    /// The one at the top, and then one for each other arrangement of its headings further down.
    pub headers: Vec<Header>,
    pub rows: Vec<HeadedRow>,
}

impl HeadedTable {
    /// `markup` is the whole page.
    pub fn new(grid: &Grid, markup: &[u8]) -> Self {
        let table = Table { grid, markup };
        let heading_rows = table.find_heading_rows();
        let naming_rows = table.naming_rows(heading_rows.clone());
        let mut headers = vec![table.header_of(naming_rows.clone())];
        // The header of each row of headings that may come again, by the row's texts.
        let mut known: HashMap<Cow<[Vec<u8>]>, usize> = HashMap::new();
        let naming_texts: Vec<_> = naming_rows.map(|row| table.texts(row)).collect();
        known.extend(naming_texts.iter().map(|texts| (Cow::from(texts), 0)));
        let mut words = HashSet::with_capacity(naming_texts.iter().map(Vec::len).sum());
        words.extend(naming_texts.iter().flatten().map(Vec::as_slice));
        words.remove(&b""[..]);
        // A stray cell beyond the headings should not keep a banner from being one.
        let last_column = headers[0].columns.last().map_or(0, |last| last.column);

        let mut rows = Vec::with_capacity(grid.rows.len());
        let mut header = 0;
        for (index, row) in grid.rows.iter().enumerate() {
            let mut kind = RowKind::Data;
            if heading_rows.contains(&index) {
                kind = RowKind::Headings;
            } else if table.is_banner_up_to(index, last_column) {
                kind = RowKind::Banner;
            } else if let Some(texts) = table.texts_if_like_headings(index, &words) {
                let alike = texts
                    .iter()
                    .filter(|text| words.contains(&text[..]))
                    .count();
                if let Some(&repeated) = known.get(&texts[..]) {
                    (kind, header) = (RowKind::Headings, repeated);
                } else if 2 * alike > texts.len() && (row.in_thead || table.has_only_th(index)) {
                    // Most of the same headings in another arrangement: the columns have moved.
                    (kind, header) = (RowKind::Headings, headers.len());
                    headers.push(table.header_of(index..index + 1));
                    known.insert(Cow::from(texts), header);
                }
            }
            rows.push(HeadedRow { kind, header });
        }
        Self { headers, rows }
    }
}

/// A table whose headings are being sought.
struct Table<'a> {
    grid: &'a Grid,
    markup: &'a [u8],
}

impl Table<'_> {
    /// The thead, or else the leading rows of `th` cells, or else the first row.
    fn find_heading_rows(&self) -> Range<usize> {
        let count = self.grid.rows.len();
        let thead = self.first_thead();
        if !thead.clone().all(|row| self.is_title_or_blank(row)) {
            return thead;
        }
        let Some(first) = (0..count).find(|&row| !self.is_title_or_blank(row)) else {
            return 0..count.min(1);
        };
        let mut end = first + 1;
        if self.has_only_th(first) {
            // If every cell of the table is a th, the tag says nothing about its rows.
            let below = (end..count).find(|&row| !self.has_only_th(row) || self.is_banner(row));
            end = below.unwrap_or(end);
        }
        while end < count.min(first + MOST_LEVELS) && self.is_subdivided(end - 1) {
            end += 1;
        }
        0..end
    }

    /// The rows of the first thead that has a cell.
    fn first_thead(&self) -> Range<usize> {
        let rows = &self.grid.rows;
        let Some(filled) = rows
            .iter()
            .find(|row| row.in_thead && !row.cells.is_empty())
        else {
            return 0..0;
        };
        let start = rows.partition_point(|row| row.group < filled.group);
        start..rows.partition_point(|row| row.group <= filled.group)
    }

    /// A title may stand above the headings, but a cell across the table below them names no column.
    fn naming_rows(&self, mut rows: Range<usize>) -> Range<usize> {
        while rows.len() > 1 && self.is_banner(rows.end - 1) {
            rows.end -= 1;
        }
        rows.end - rows.len().min(MOST_LEVELS)..rows.end
    }

    /// Whether a row cannot be the one that names the columns.
    fn is_title_or_blank(&self, row: usize) -> bool {
        let mut cells = self.grid.cells_of(row).iter();
        cells.all(|cell| !cell.is_th && !self.has_text(cell)) || self.is_banner(row)
    }

    /// Whether a row's cells are `th`, apart from empty ones in the table's left corner.
    fn has_only_th(&self, row: usize) -> bool {
        let cells = self.grid.cells_of(row);
        let (corner, rest) = cells.split_at(cells.iter().take_while(|cell| !cell.is_th).count());
        !rest.is_empty()
            && rest.iter().all(|cell| cell.is_th)
            && !corner.iter().any(|cell| self.has_text(cell))
    }

    /// Whether one heading reaches into the next row, and another leaves its columns to be named there.
    fn is_subdivided(&self, row: usize) -> bool {
        let cells = || self.grid.cells_of(row).iter();
        cells().any(|cell| cell.height > 1 && self.has_text(cell))
            && cells().any(|cell| cell.width > 1 && cell.height == 1 && self.has_text(cell))
    }

    /// Whether a row is one cell that reaches from the first column to the last.
    fn is_banner(&self, row: usize) -> bool {
        self.is_banner_up_to(row, 0)
    }

    /// The same, with another column for the last, unless that is 0.
    fn is_banner_up_to(&self, row: usize, last_column: usize) -> bool {
        let ([cell], Some(&last_of_all)) = (self.grid.cells_of(row), self.grid.columns.last())
        else {
            return false;
        };
        let last_column = if last_column > 0 {
            last_column
        } else {
            last_of_all
        };
        cell.column == 0 && 0 < last_column && last_column < cell.width
    }

    fn has_text(&self, cell: &Cell) -> bool {
        !self.read(cell).text.is_empty()
    }

    fn read(&self, cell: &Cell) -> Heading {
        // Tables within tables are layout. Reading them at every level would take quadratic time.
        let end = cell
            .inner_table
            .filter(|_| cell.holds_deep_tables)
            .unwrap_or(cell.end);
        let text = shortened(text_of(&self.markup[cell.start..end]).into_owned());
        Heading {
            text,
            start: cell.start,
            end,
        }
    }

    fn header_of(&self, rows: Range<usize>) -> Header {
        let columns = &self.grid.columns;
        let mut above: Vec<(usize, Arc<Heading>)> = Vec::new();
        for cell in rows.flat_map(|row| self.grid.cells_of(row)) {
            let heading = Arc::new(self.read(cell));
            let first = columns.partition_point(|&column| column < cell.column);
            let covered = columns[first..].iter();
            let covered = covered.take_while(|&&column| column < cell.column_after());
            above.extend(covered.map(|&column| (column, Arc::clone(&heading))));
        }
        // The sort is stable, so each column's headings stay in order, highest first.
        above.sort_by_key(|(column, _)| *column);
        let headed = above.chunk_by(|a, b| a.0 == b.0).map(|headings| {
            let mut path = Vec::with_capacity(headings.len());
            let with_text = headings.iter().filter(|(_, it)| !it.text.is_empty());
            path.extend(with_text.map(|(_, heading)| Arc::clone(heading)));
            HeadedColumn {
                column: headings[0].0,
                path,
            }
        });
        let mut columns = Vec::with_capacity(columns.len().min(above.len()));
        columns.extend(headed);
        Header { columns }
    }

    /// A row's texts, unless its first cell shows it to be data, as it does for nearly all rows.
    fn texts_if_like_headings(&self, row: usize, words: &HashSet<&[u8]>) -> Option<Vec<Vec<u8>>> {
        let cells = self.grid.cells_of(row);
        if !cells.last()?.is_th {
            let first = self.folded_text(&cells[0]);
            if !first.is_empty() && !words.contains(&first[..]) {
                return None;
            }
        }
        Some(self.texts(row)).filter(|texts| texts.iter().any(|text| !text.is_empty()))
    }

    fn texts(&self, row: usize) -> Vec<Vec<u8>> {
        let cells = self.grid.cells_of(row);
        cells.iter().map(|cell| self.folded_text(cell)).collect()
    }

    fn folded_text(&self, cell: &Cell) -> Vec<u8> {
        casefold(&self.read(cell).text)
    }
}

/// The text, or if it is too long its beginning and an ellipsis.
fn shortened(mut text: Vec<u8>) -> Vec<u8> {
    let mut starts_of_characters = (0..text.len()).filter(|&at| text[at] & 0xC0 != 0x80);
    if let Some(cut) = starts_of_characters.nth(LONGEST_HEADING) {
        text.truncate(cut);
        text.extend_from_slice("…".as_bytes());
    }
    text
}
