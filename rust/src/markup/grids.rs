//! Reads all the tables of a page, ending their parts where a browser does.

use std::cell::OnceCell;

use super::entities::decode_attribute;
use super::grid::{Cell, Grid, Row};
use super::headings::HeadedTable;
use super::{Document, Name, Names, Token};

/// HTML's limits for the two attributes.
const MOST_COLUMNS_SPANNED: usize = 1000;
const MOST_ROWS_SPANNED: usize = 65534;
const ROW_GROUPS: Names = Names::of(&[Name::Thead, Name::Tbody, Name::Tfoot]);
const PARTS: Names = ROW_GROUPS.with(Names::of(&[
    Name::Td,
    Name::Th,
    Name::Tr,
    Name::Table,
    Name::Caption,
    Name::Colgroup,
    Name::Col,
]));

/// A `tr`, with its table and its number there.
#[derive(Clone, Copy, Debug)]
pub struct RowPlace {
    /// Where its content starts.
    start: usize,
    /// A position in `Grids::all`.
    pub grid: usize,
    pub row: usize,
}

/// All the tables of a page. Rows that are in no `<table>`, as in a fragment, make one together.
#[derive(Debug, Default)]
pub struct Grids {
    /// In the order of their starts.
    pub all: Vec<Grid>,
    /// In the order of the page.
    rows: Vec<RowPlace>,
    /// The headings of each of `all`, read when they are first needed.
    headed: Vec<OnceCell<HeadedTable>>,
}

impl Grids {
    pub fn new(document: &Document) -> Self {
        let mut reader = TableReader {
            text: document.text(),
            grids: Grids::default(),
            open: Vec::new(),
        };
        let mut start = 0;
        while let Some(tag) = document.find(PARTS, start, document.size()) {
            start = tag.end;
            if tag.is_closing() {
                reader.meet_end_tag(&tag);
            } else {
                reader.meet_opening_tag(&tag);
            }
        }
        let mut grids = reader.grids;
        grids.all.iter_mut().for_each(Grid::lay_out);
        grids.headed.resize_with(grids.all.len(), OnceCell::new);
        grids
    }

    /// The headings of the table at this position in `all`. `markup` is the whole page.
    pub fn headed(&self, grid: usize, markup: &[u8]) -> &HeadedTable {
        self.headed[grid].get_or_init(|| HeadedTable::new(&self.all[grid], markup))
    }

    /// The `tr` whose content starts at this place.
    pub fn row_at(&self, start: usize) -> Option<RowPlace> {
        let index = self
            .rows
            .binary_search_by_key(&start, |row| row.start)
            .ok()?;
        Some(self.rows[index])
    }
}

/// A table being read. If a row or a cell is open in it, that is the last of its grid.
struct OpenTable {
    /// A position in `Grids::all`.
    grid: usize,
    group: usize,
    group_name: Name,
    in_row: bool,
    in_cell: bool,
}

impl OpenTable {
    fn open_cell<'g>(&self, grid: &'g mut Grid) -> Option<&'g mut Cell> {
        grid.cells.last_mut().filter(|_| self.in_cell)
    }

    fn end_cell(&mut self, grid: &mut Grid, at: usize) {
        if let Some(cell) = self.open_cell(grid) {
            cell.end = at;
        }
        self.in_cell = false;
    }

    fn end_row(&mut self, grid: &mut Grid, at: usize) {
        self.end_cell(grid, at);
        self.in_row = false;
    }

    fn begin_group(&mut self, grid: &mut Grid, name: Name, at: usize) {
        self.end_row(grid, at);
        self.group += 1;
        self.group_name = name;
    }

    fn begin_row(&mut self, grid: &mut Grid, at: usize) {
        self.end_cell(grid, at);
        self.in_row = true;
        grid.rows.push(Row {
            group: self.group,
            in_thead: self.group_name == Name::Thead,
            cells: grid.cells.len()..grid.cells.len(),
        });
    }

    fn begin_cell(&mut self, grid: &mut Grid, tag: &Token, text: &[u8]) {
        self.end_cell(grid, tag.start);
        if !self.in_row {
            self.begin_row(grid, tag.start);
        }
        self.in_cell = true;
        let row = grid.rows.len() - 1;
        grid.rows[row].cells.end += 1;
        grid.cells.push(Cell {
            is_th: tag.name == Name::Th,
            tag_start: tag.start,
            start: tag.end,
            end: text.len(),
            row,
            column: 0,
            width: span(tag, text, b"colspan").clamp(1, MOST_COLUMNS_SPANNED),
            height: span(tag, text, b"rowspan").min(MOST_ROWS_SPANNED),
            inner_table: None,
            holds_deep_tables: false,
        });
    }
}

/// Takes the tags of tables one by one.
struct TableReader<'a> {
    text: &'a [u8],
    grids: Grids,
    /// Outermost first.
    open: Vec<OpenTable>,
}

impl TableReader<'_> {
    /// Ends the part that the tag names. Like a browser, it ignores the tag if no such part is open.
    fn meet_end_tag(&mut self, tag: &Token) {
        let Some(table) = self.open.last_mut() else {
            return;
        };
        let grid = &mut self.grids.all[table.grid];
        let open_cell_is_th = table.open_cell(grid).map(|cell| cell.is_th);
        match tag.name {
            Name::Table => {
                table.end_cell(grid, tag.start);
                self.open.pop();
            }
            Name::Td | Name::Th if open_cell_is_th == Some(tag.name == Name::Th) => {
                table.end_cell(grid, tag.start);
            }
            Name::Tr => table.end_row(grid, tag.start),
            name if name == table.group_name => table.begin_group(grid, Name::Tbody, tag.start),
            _ => {}
        }
    }

    fn meet_opening_tag(&mut self, tag: &Token) {
        if tag.name == Name::Table || self.open.is_empty() {
            self.begin_table(tag.start);
        }
        let table = self.open.last_mut().expect("a table has just been begun");
        let grid = &mut self.grids.all[table.grid];
        match tag.name {
            Name::Table => {}
            Name::Td | Name::Th => table.begin_cell(grid, tag, self.text),
            Name::Tr => {
                table.begin_row(grid, tag.start);
                let row = grid.rows.len() - 1;
                self.grids.rows.push(RowPlace {
                    start: tag.end,
                    grid: table.grid,
                    row,
                });
            }
            name if ROW_GROUPS.contains(name) => table.begin_group(grid, name, tag.start),
            _ => table.begin_group(grid, Name::Tbody, tag.start),
        }
    }

    fn begin_table(&mut self, at: usize) {
        // Only a cell can hold a table. Anywhere else, a new table ends the open one.
        if self.open.last().is_some_and(|table| !table.in_cell) {
            self.open.pop();
        }
        if let Some(holder) = self.holder(0) {
            holder.inner_table.get_or_insert(at);
        }
        if let Some(outer_holder) = self.holder(1) {
            outer_holder.holds_deep_tables = true;
        }
        self.open.push(OpenTable {
            grid: self.grids.all.len(),
            group: 0,
            group_name: Name::Tbody,
            in_row: false,
            in_cell: false,
        });
        self.grids.all.push(Grid::new());
    }

    /// The open cell of the table that is so many levels outside the innermost one.
    fn holder(&mut self, levels_out: usize) -> Option<&mut Cell> {
        let table = self.open.iter().nth_back(levels_out)?;
        table.open_cell(&mut self.grids.all[table.grid])
    }
}

/// Reads a colspan or rowspan as a browser does: its leading digits, or else 1.
fn span(tag: &Token, text: &[u8], attribute: &[u8]) -> usize {
    let Some(written) = tag.attribute(text, attribute) else {
        return 1;
    };
    let value = decode_attribute(written.of(text));
    let spaces = value
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t'..=b'\r'));
    let trimmed = &value[spaces.count()..];
    let unsigned = trimmed.strip_prefix(b"+").unwrap_or(trimmed);
    let digits = unsigned.iter().take_while(|byte| byte.is_ascii_digit());
    digits
        .map(|digit| usize::from(digit - b'0'))
        .reduce(|number, digit| number.saturating_mul(10).saturating_add(digit))
        .unwrap_or(1)
}
