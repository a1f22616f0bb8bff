//! The real tags of a page, read from the top and only as far as they are asked for.

use std::cell::RefMut;

use super::marks::{count_others, find_near};
use super::syntax::{tidy_tag_at, token_at, xml_only_tag_at};
use super::{Dialect, Kind, Name, Names, TagName, Token};

/// How many bytes are read in one go, at the least.
const STRIDE: usize = 1024;

/// A tag in less room than a `Token` takes. The limit on a page's size keeps its places small enough.
#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    kind: Kind,
    name: Name,
    has_slash: bool,
}

impl Entry {
    fn of(tag: Token) -> Entry {
        Entry {
            start: tag.start as u32,
            end: tag.end as u32,
            kind: tag.kind,
            name: tag.name,
            has_slash: tag.has_slash,
        }
    }

    fn token(self) -> Token {
        let Entry {
            start,
            end,
            kind,
            name,
            has_slash,
        } = self;
        Token {
            start: start as usize,
            end: end as usize,
            kind,
            name,
            has_slash,
        }
    }
}

/// A tag's name and whether it is an end tag, in one byte.
#[inline]
fn label_of(name: Name, kind: Kind) -> u8 {
    const { assert!(Name::COUNT <= 128) };
    2 * name as u8 + u8::from(kind == Kind::Closing)
}

/// A real tag, and how many come before it in the page.
#[derive(Clone, Copy)]
pub(super) struct Numbered {
    pub number: usize,
    pub tag: Token,
}

/// The tags that have been read so far.
#[derive(Default)]
pub(super) struct Index {
    entries: Vec<Entry>,
    /// The `label_of` each entry, so that many can be looked at at once.
    labels: Vec<u8>,
    /// Every tag that starts before this place has been read. It is outside any tag, comment or script.
    reached: usize,
    /// Where the last tag with a name that only XML allows ends. It hides no token, only others like it.
    end_of_xml_only: usize,
    /// The last answer of `number_at`. The next is usually near it.
    last_number: usize,
}

/// A page's index, with what it takes to read on.
pub(super) struct Tags<'d> {
    pub text: &'d [u8],
    pub dialect: &'d Dialect,
    pub index: RefMut<'d, Index>,
}

impl Tags<'_> {
    pub fn is_xml(&self) -> bool {
        self.dialect.is_xml(self.text)
    }

    /// The place before which all tags have been read.
    pub fn reached(&self) -> usize {
        self.index.reached
    }

    /// Read every tag that starts before this place.
    pub fn read_to(&mut self, place: usize) {
        let Index {
            entries,
            labels,
            reached,
            end_of_xml_only,
            ..
        } = &mut *self.index;
        let text = self.text;
        let mut at = *reached;
        let mut add = |tag: Token| {
            entries.push(Entry::of(tag));
            labels.push(label_of(tag.name, tag.kind));
        };
        while at < place {
            let Some(start) = find_near(b'<', text, at) else {
                at = text.len();
                break;
            };
            // Each kind of token has an arm of its own, which keeps the usual one in registers.
            at = if let Some(tag) = tidy_tag_at(text, start) {
                add(tag);
                tag.resume_after(text, self.dialect)
            } else if let Some(token) = token_at(text, start) {
                if token.is_tag() {
                    add(token);
                }
                token.resume_after(text, self.dialect)
            } else {
                if start >= *end_of_xml_only {
                    if let Some(tag) = xml_only_tag_at(text, start) {
                        add(tag);
                        *end_of_xml_only = tag.end;
                    }
                }
                start + 1
            };
        }
        *reached = at;
    }

    /// Read some more tags; false if there was nothing left to read before `end`.
    fn read_on(&mut self, end: usize) -> bool {
        let reached = self.reached();
        self.read_to(end.min(reached + STRIDE));
        self.reached() > reached
    }

    /// The tag with this number, even if it is one that a truncated download cut short.
    #[inline]
    pub fn get(&mut self, number: usize) -> Option<Token> {
        while number >= self.index.entries.len() && self.read_on(usize::MAX) {}
        self.index.entries.get(number).map(|entry| entry.token())
    }

    /// A tag that has been read.
    #[inline]
    pub fn known(&self, number: usize) -> Token {
        self.index.entries[number].token()
    }

    /// The number of the first tag that starts at this place or later.
    #[inline]
    pub fn number_at(&mut self, place: usize) -> usize {
        if place > self.reached() {
            self.read_to(place);
        }
        let Index {
            entries,
            last_number,
            ..
        } = &mut *self.index;
        let is_before = |entry: &Entry| (entry.start as usize) < place;
        // Widen a range around the last answer until it holds this one.
        let (mut low, mut high, mut step) = (*last_number, *last_number, 1);
        while high < entries.len() && is_before(&entries[high]) {
            (low, high, step) = (high + 1, entries.len().min(high + step), step * 2);
        }
        while low > 0 && !is_before(&entries[low - 1]) {
            (low, high, step) = (low.saturating_sub(step), low - 1, step * 2);
        }
        *last_number = low + entries[low..high].partition_point(is_before);
        *last_number
    }

    /// Take note that the next lookup is likely to be at this tag.
    pub fn expect(&mut self, number: usize) {
        self.index.last_number = number;
    }

    /// The first tag from this number on that starts before `end` and has one of these names.
    #[inline(always)]
    pub fn find(&mut self, names: Names, mut number: usize, end: usize) -> Option<Numbered> {
        loop {
            while let Some(entry) = self.index.entries.get(number) {
                if entry.start as usize >= end {
                    return None;
                }
                if names.contains(entry.name) {
                    let tag = entry.token();
                    // A last tag that a truncated download cut short does not count.
                    let is_cut_short =
                        tag.end == self.text.len() && end >= tag.end && !self.text.ends_with(b">");
                    if !is_cut_short {
                        return Some(Numbered { number, tag });
                    }
                }
                number += 1;
            }
            if !self.read_on(end) {
                return None;
            }
        }
    }

    /// The number of the first tag from this one on that starts before `end` and has this name and kind.
    #[inline]
    pub fn find_number(
        &mut self,
        name: Name,
        kind: Kind,
        mut number: usize,
        end: usize,
    ) -> Option<usize> {
        let label = label_of(name, kind);
        loop {
            let Index {
                entries, labels, ..
            } = &*self.index;
            while let Some(entry) = entries.get(number) {
                if entry.start as usize >= end {
                    return None;
                }
                match count_others(label, &labels[number..]) {
                    0 => return Some(number),
                    others => number += others,
                }
            }
            if !self.read_on(end) {
                return None;
            }
        }
    }

    /// The first tag from this number on that has one of these names.
    #[inline(always)]
    pub fn next(&mut self, names: Names, number: usize) -> Option<Numbered> {
        self.find(names, number, usize::MAX)
    }

    /// The first tag from this number on that has this name, or else one of the `rivals`.
    #[inline(always)]
    pub fn next_named(
        &mut self,
        name: &TagName,
        rivals: Names,
        mut number: usize,
    ) -> Option<Numbered> {
        let names = rivals.with(Names::of(&[name.known()]));
        loop {
            let found = self.next(names, number)?;
            if found.tag.name != Name::Other || name.matches(self.text, &found.tag) {
                return Some(found);
            }
            number = found.number + 1;
        }
    }
}
