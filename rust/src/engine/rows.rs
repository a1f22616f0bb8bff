//! Finds the next cell of a row on the page, and where the row ends.

use super::numbers::NumberMap;
use crate::markup::names::CELLS;
use crate::markup::{Document, Name, Names, Token};

const OF_TABLES: Names = Names::of(&[
    Name::Td,
    Name::Th,
    Name::Tr,
    Name::Table,
    Name::Tbody,
    Name::Thead,
    Name::Tfoot,
]);
const OF_DEFINITIONS: Names = Names::of(&[Name::Dt, Name::Dd, Name::Dl]);
/// A row goes on after one of these elements.
const PASSED_OVER: Names = Names::of(&[Name::Td, Name::Th, Name::Table, Name::Dd]);

/// The tags that make up the row, or the list of definitions, that such a cell is in.
fn row_names(cell: Name) -> Names {
    match cell {
        Name::Td | Name::Th => OF_TABLES,
        _ => OF_DEFINITIONS,
    }
}

/// Where the row goes on after this tag and its element; None if the row ends here.
fn end_of_part(document: &Document, tag: &Token, limit: usize) -> Option<usize> {
    if tag.is_closing() {
        return CELLS.contains(tag.name).then_some(tag.end);
    }
    if !PASSED_OVER.contains(tag.name) {
        return None;
    }
    Some(document.elements().end(tag, limit)?.end)
}

/// The very next cell of this name in the row around `start`.
pub fn next_cell(document: &Document, name: Name, mut start: usize, limit: usize) -> Option<Token> {
    loop {
        let tag = document.find(row_names(name), start, limit)?;
        if tag.name == name && !tag.is_closing() {
            return Some(tag);
        }
        start = end_of_part(document, &tag, limit)?;
    }
}

#[derive(Clone, Copy)]
struct RestOfRow {
    end: usize,
    has_cell: bool,
}

/// Finds how far the value of a label may be sought. Each row of the page is read once.
#[derive(Default)]
pub struct Rows {
    known: NumberMap<(Name, usize), RestOfRow>,
}

impl Rows {
    /// Where the row around `start` ends, if it has a further cell of this name; else the page.
    pub fn limit(&mut self, document: &Document, name: Name, mut start: usize) -> usize {
        let size = document.size();
        // Each place from which a part was passed, and whether that part is such a cell.
        let mut passed = Vec::new();
        let mut rest = loop {
            if let Some(&rest) = self.known.get(&(name, start)) {
                break rest;
            }
            let tag = document.find(row_names(name), start, size);
            let Some((tag, end)) =
                tag.and_then(|tag| Some((tag, end_of_part(document, &tag, size)?)))
            else {
                passed.push((start, false));
                let end = tag.map_or(size, |tag| tag.start);
                break RestOfRow {
                    end,
                    has_cell: false,
                };
            };
            passed.push((start, tag.name == name && !tag.is_closing()));
            start = end;
        };
        for (place, is_cell) in passed.into_iter().rev() {
            rest.has_cell |= is_cell;
            self.known.insert((name, place), rest);
        }
        if rest.has_cell {
            rest.end
        } else {
            size
        }
    }
}
