//! One table, with each cell in the column where a browser lays it out.
//!
//! Nothing here is kept for each place of the grid, so a huge span costs no more than a small one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

/// A `td` or `th`. It covers `width` columns from `column`, and `height` rows from `row`.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub is_th: bool,
    pub tag_start: usize,
    /// Its content is from `start` to `end`.
    pub start: usize,
    pub end: usize,
    pub row: usize,
    pub column: usize,
    pub width: usize,
    /// Until the table is laid out, this is the rowspan as written, where 0 means all the
    /// group's rows.
    pub height: usize,
    /// Where the first table inside it starts.
    pub inner_table: Option<usize>,
    /// Whether a table inside it holds yet another.
    pub holds_deep_tables: bool,
}

impl Cell {
    /// The column after its last.
    pub fn column_after(&self) -> usize {
        self.column + self.width
    }

    /// The row after its last.
    fn row_after(&self) -> usize {
        self.row + self.height
    }
}

/// A `tr`, or the row that a browser adds around cells that have none.
#[derive(Debug)]
pub struct Row {
    /// Rows of one thead, tbody or tfoot have the same number here.
    pub group: usize,
    pub in_thead: bool,
    /// The cells that are written in it, as positions in `Grid::cells`.
    pub cells: Range<usize>,
}

/// One table. Its rows are in the order of the page, and are counted from 0, as its columns are.
#[derive(Debug, Default)]
pub struct Grid {
    pub rows: Vec<Row>,
    /// Row after row, each from left to right.
    pub cells: Vec<Cell>,
    /// The columns in which some cell begins, in order. A browser gives the others no width of
    /// their own.
    pub columns: Vec<usize>,
    /// The cells that reach into later rows, each as its first column and its position in `cells`, sorted.
    tall_cells: Vec<(usize, usize)>,
    widest_tall_cell: usize,
}

impl Grid {
    /// An empty table with room for one cell. A list's first room would be for four, and a page that is
    /// laid out with tables has many that small.
    pub fn new() -> Self {
        Grid {
            rows: Vec::with_capacity(1),
            cells: Vec::with_capacity(1),
            columns: Vec::with_capacity(1),
            ..Grid::default()
        }
    }

    /// The cells that are written in a row, from left to right.
    pub fn cells_of(&self, row: usize) -> &[Cell] {
        &self.cells[self.rows[row].cells.clone()]
    }

    /// The cell that covers a place. Where cells overlap, the row's own cell is the one.
    pub fn cell_at(&self, row: usize, column: usize) -> Option<&Cell> {
        let own = self.own_cell_up_to(row, column);
        if own.is_some_and(|own| column < own.column_after()) {
            return own;
        }
        let out_of_reach = |&(first, _): &(usize, usize)| first + self.widest_tall_cell <= column;
        let mut rest = &self.tall_cells[self.tall_cells.partition_point(out_of_reach)..];
        while let Some(&(first, _)) = rest.first().filter(|&&(first, _)| first <= column) {
            let in_one_column;
            (in_one_column, rest) = rest.split_at(rest.partition_point(|tall| tall.0 == first));
            let above = in_one_column.partition_point(|&(_, index)| self.cells[index].row < row);
            if let Some(&(_, index)) = in_one_column[..above].last() {
                let cell = &self.cells[index];
                if row < cell.row_after() && column < cell.column_after() {
                    return Some(cell);
                }
            }
        }
        None
    }

    /// The last cell that is written in a row and begins in this column or before it.
    pub fn own_cell_up_to(&self, row: usize, column: usize) -> Option<&Cell> {
        let cells = self.cells_of(row);
        cells[..cells.partition_point(|cell| cell.column <= column)].last()
    }

    /// A column from which on no cell covers this row.
    pub fn column_after(&self, row: usize) -> usize {
        let own_end = self.cells_of(row).last().map_or(0, Cell::column_after);
        let last_tall = self.tall_cells.last();
        own_end.max(last_tall.map_or(0, |(column, _)| column + self.widest_tall_cell))
    }

    /// Gives each cell its column, and ends its rowspan with its row group.
    pub(super) fn lay_out(&mut self) {
        let mut occupied = Occupied::default();
        for (number, row) in self.rows.iter().enumerate() {
            occupied.begin_row(number);
            let mut column = 0;
            for index in row.cells.clone() {
                let cell = &mut self.cells[index];
                cell.column = occupied.next_free(column);
                column = cell.column_after();
                // Most rows begin their cells where an earlier row did.
                if self.columns.get(index - row.cells.start) != Some(&cell.column) {
                    self.columns.push(cell.column);
                }
                if cell.height == 1 {
                    continue;
                }
                let rows_left = self.rows[number..].partition_point(|it| it.group == row.group);
                if cell.height == 0 || cell.height > rows_left {
                    cell.height = rows_left;
                }
                if cell.height > 1 {
                    occupied.add(cell);
                    self.tall_cells.push((cell.column, index));
                    self.widest_tall_cell = self.widest_tall_cell.max(cell.width);
                }
            }
        }
        self.tall_cells.sort_unstable();
        self.columns.sort_unstable();
        self.columns.dedup();
    }
}

/// The columns that cells with a rowspan take up in the row being laid out.
///
/// A stretch of columns is kept as its first column, with the column after its last.
#[derive(Default)]
struct Occupied {
    /// The runs of occupied columns. Runs that touch are one.
    runs: BTreeMap<usize, usize>,
    /// The cells that occupy them.
    cells: BTreeMap<usize, usize>,
    /// The row after each cell's last, soonest first, with its first column.
    ending: BinaryHeap<Reverse<(usize, usize)>>,
    /// The widest cell that has run across another; 0 if none has.
    widest_overlapping: usize,
}

impl Occupied {
    fn next_free(&self, column: usize) -> usize {
        let run = self.runs.range(..=column).next_back();
        run.map_or(column, |(_, &end)| end.max(column))
    }

    fn add(&mut self, cell: &Cell) {
        let (start, end) = (cell.column, cell.column_after());
        if self.cells.range(start..end).next().is_some() {
            self.widest_overlapping = self.widest_overlapping.max(cell.width);
        }
        self.cells.insert(start, end);
        self.ending.push(Reverse((cell.row_after(), start)));
        self.occupy(start, end);
    }

    /// Frees the columns of the cells that end above this row.
    fn begin_row(&mut self, row: usize) {
        while let Some(&Reverse((row_after, start))) = self.ending.peek() {
            if row_after > row {
                break;
            }
            self.ending.pop();
            let end = self.cells.remove(&start).expect("a cell ends only once");
            self.free(start, end);
            // A colspan may run across a cell from above. When one of the two ends, the other
            // keeps its columns.
            let nearby = self
                .cells
                .range(start.saturating_sub(self.widest_overlapping)..end);
            let overlapping = nearby.filter(|(_, &other_end)| other_end > start);
            for (other_start, other_end) in Vec::from_iter(overlapping.map(|(&a, &b)| (a, b))) {
                self.occupy(other_start, other_end);
            }
        }
    }

    fn occupy(&mut self, mut start: usize, mut end: usize) {
        while let Some((&run_start, &run_end)) = self.runs.range(..=end).next_back() {
            if run_end < start {
                break;
            }
            self.runs.remove(&run_start);
            (start, end) = (start.min(run_start), end.max(run_end));
        }
        self.runs.insert(start, end);
    }

    /// Frees occupied columns, which therefore lie in one run.
    fn free(&mut self, start: usize, end: usize) {
        let run = self.runs.range(..=start).next_back();
        let (&run_start, &run_end) = run.expect("a cell's columns are occupied");
        self.runs.remove(&run_start);
        if run_start < start {
            self.runs.insert(run_start, start);
        }
        if end < run_end {
            self.runs.insert(end, run_end);
        }
    }
}
