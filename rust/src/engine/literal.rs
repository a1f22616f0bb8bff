//! The literal words of a pattern, and where they occur in a text.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

use crate::markup::characters::{
    caseless, characters, count_characters, next_place, previous_place,
};
use crate::markup::spaces::{follows_space, next_space, skip_spaces, skip_spaces_back};

/// Whether letter case counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Case {
    Exact,
    Ignored,
}

/// The text before, between or after the gaps of a pattern.
///
/// A space stands for any white space or the end of the text. After a colon it may be absent.
/// A space at the start only says that a word begins there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// With its white space collapsed, and none at its start.
    words: Vec<u8>,
    starts_with_space: bool,
    case: Case,
    /// How many of its characters are not spaces.
    visible: usize,
}

impl Literal {
    /// `text` has its white space collapsed.
    pub fn new(text: &[u8], case: Case) -> Self {
        let words = text.strip_prefix(b" ").unwrap_or(text);
        Self {
            words: words.to_vec(),
            starts_with_space: words.len() < text.len(),
            case,
            visible: words
                .split(|&byte| byte == b' ')
                .map(count_characters)
                .sum(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && !self.starts_with_space
    }

    /// Whether it is one space and nothing else.
    pub fn is_space(&self) -> bool {
        self.words.is_empty() && self.starts_with_space
    }

    /// Where it ends, if it occurs at `start`. It must not be a lone space.
    pub fn end_from(&self, text: &[u8], start: usize) -> Option<usize> {
        if self.starts_with_space && start > 0 && !follows_space(text, start) {
            return None;
        }
        let words = self.words.as_slice();
        let (mut index, mut place) = (0, start);
        while let Some(&wanted) = words.get(index) {
            if wanted == b' ' {
                let after = skip_spaces(text, place);
                if after == place && place < text.len() && words[index - 1] != b':' {
                    return None;
                }
                (index, place) = (index + 1, after);
                continue;
            }
            let found = *text.get(place)?;
            if self.case == Case::Exact || (wanted | found).is_ascii() {
                if wanted != found
                    && (self.case == Case::Exact || !wanted.eq_ignore_ascii_case(&found))
                {
                    return None;
                }
                (index, place) = (index + 1, place + 1);
            } else {
                let (next_index, after) = (next_place(words, index), next_place(text, place));
                let (wanted, found) = (&words[index..next_index], &text[place..after]);
                if wanted != found && caseless(wanted) != caseless(found) {
                    return None;
                }
                (index, place) = (next_index, after);
            }
        }
        Some(place)
    }

    /// Its first occurrence that starts at `from` or later.
    pub fn find(&self, text: &[u8], mut from: usize) -> Option<Range<usize>> {
        if self.is_space() {
            return Some(space_after_word(text, from));
        }
        let Some(first) = characters(&self.words).next() else {
            return Some(from..from);
        };
        loop {
            let start = from + self.next_likely_start(first, &text[from..])?;
            if let Some(end) = self.end_from(text, start) {
                return Some(start..end);
            }
            from = start + 1;
        }
    }

    /// Its occurrence that ends the text, if that starts at `from` or later. It must not end in a space.
    pub fn find_at_end(&self, text: &[u8], from: usize) -> Option<Range<usize>> {
        let start = self.start_to_end_with(text);
        (start >= from && self.end_from(text, start)? == text.len()).then_some(start..text.len())
    }

    /// Where an occurrence must start to end with a trimmed text.
    pub fn start_to_end_with(&self, text: &[u8]) -> usize {
        // Whatever its spaces stand for, it covers as many visible characters as it has.
        (0..self.visible).fold(text.len(), |start, _| {
            previous_place(text, skip_spaces_back(text, start))
        })
    }

    /// The first place in a text where a character might equal `first`.
    fn next_likely_start(&self, first: &[u8], text: &[u8]) -> Option<usize> {
        if self.case == Case::Exact {
            return memchr(first[0], text);
        }
        match u8::try_from(caseless(first)) {
            // Three letters equal characters beyond ASCII: "İ" and "ı", the Kelvin sign, and "ſ".
            Ok(b'i') => memchr3(b'i', b'I', 0xC4, text),
            Ok(b'k') => memchr3(b'k', b'K', 0xE2, text),
            Ok(b's') => memchr3(b's', b'S', 0xC5, text),
            Ok(ascii) if ascii.is_ascii() => memchr2(ascii, ascii.to_ascii_uppercase(), text),
            _ => text.iter().position(|&byte| byte >= 0xC0),
        }
    }
}

/// The first white space from `from` on that follows a word, or else the end of the text.
fn space_after_word(text: &[u8], mut from: usize) -> Range<usize> {
    if from == 0 || follows_space(text, from) {
        from = skip_spaces(text, from);
    }
    let start = next_space(text, from);
    start..skip_spaces(text, start)
}
