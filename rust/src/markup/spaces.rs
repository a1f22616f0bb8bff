//! White space, as Python's `str.split` knows it. That has not changed in any supported version.

use std::borrow::Cow;
use std::ops::Range;

use super::characters::previous_place;

/// So many bytes are checked for white space at once.
const CHUNK: usize = 16;

/// For each byte, whether a white space character can start with it.
static MAY_START_SPACE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte, 0x09..=0x0D | 0x1C..=0x20 | 0xC2 | 0xE1..=0xE3);
        byte += 1;
    }
    table
};

/// The length in bytes of the white space character at `place`, or 0 if there is none.
#[inline]
pub fn space_at(text: &[u8], place: usize) -> usize {
    match text.get(place) {
        Some(&byte) if !MAY_START_SPACE[usize::from(byte)] => 0,
        Some(byte) if byte.is_ascii() => 1,
        _ => match text[place..] {
            // U+0085 and U+00A0
            [0xC2, 0x85 | 0xA0, ..] => 2,
            // U+2000 to U+200A, U+2028, U+2029 and U+202F
            [0xE2, 0x80, 0x80..=0x8A | 0xA8 | 0xA9 | 0xAF, ..] => 3,
            // U+1680, U+205F and U+3000
            [0xE1, 0x9A, 0x80, ..] | [0xE2, 0x81, 0x9F, ..] | [0xE3, 0x80, 0x80, ..] => 3,
            _ => 0,
        },
    }
}

/// Whether white space ends at `place`.
#[inline]
pub fn follows_space(text: &[u8], place: usize) -> bool {
    match text[..place].last() {
        None => false,
        Some(&byte) if byte.is_ascii() => MAY_START_SPACE[usize::from(byte)],
        Some(_) => space_at(text, previous_place(text, place)) > 0,
    }
}

/// The place after any white space at `place`.
#[inline]
pub fn skip_spaces(text: &[u8], mut place: usize) -> usize {
    loop {
        match space_at(text, place) {
            0 => return place,
            length => place += length,
        }
    }
}

/// The place before any white space that ends at `place`.
#[inline]
pub fn skip_spaces_back(text: &[u8], mut place: usize) -> usize {
    while follows_space(text, place) {
        place = previous_place(text, place);
    }
    place
}

/// Where white space next starts, or else the end of the text.
#[inline]
pub fn next_space(text: &[u8], mut place: usize) -> usize {
    while place < text.len() && space_at(text, place) == 0 {
        place += 1;
    }
    place
}

/// Where each word of a text is.
pub fn word_spans(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = skip_spaces(text, end);
        end = next_space(text, start);
        (start < end).then_some(start..end)
    })
}

/// As `str.split`.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_spans(text).map(|span| &text[span])
}

/// As `str.strip`.
#[inline]
pub fn trim(text: &[u8]) -> &[u8] {
    let text = &text[skip_spaces(text, 0)..];
    &text[..skip_spaces_back(text, text.len())]
}

/// The same as `trim`, for a text that may be owned.
pub fn into_trimmed(text: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    match text {
        Cow::Borrowed(text) => Cow::Borrowed(trim(text)),
        Cow::Owned(mut text) => {
            text.truncate(skip_spaces_back(&text, text.len()));
            text.drain(..skip_spaces(&text, 0));
            Cow::Owned(text)
        }
    }
}

/// The text trimmed, with each run of white space made one space.
///
/// A borrowed text is copied only if it changes within, and an owned one is changed in place.
pub fn collapse<'t>(text: impl Into<Cow<'t, [u8]>>) -> Cow<'t, [u8]> {
    let text = into_trimmed(text.into());
    let mut length = next_untidy_space(&text, 0);
    if length == text.len() {
        return text;
    }
    let mut text = text.into_owned();
    let mut place = length;
    while place < text.len() {
        let start = skip_spaces(&text, place);
        place = next_untidy_space(&text, start);
        text[length] = b' ';
        text.copy_within(start..place, length + 1);
        length += 1 + place - start;
    }
    text.truncate(length);
    Cow::Owned(text)
}

/// Where the next run of white space starts that is not one plain space, or else the end of the text.
fn next_untidy_space(text: &[u8], mut place: usize) -> usize {
    // After a plain space, it is the next character that must not be white space.
    let is_untidy = |&at: &usize| space_at(text, at + usize::from(text[at] == b' ')) > 0;
    while place < text.len() {
        let end = text.len().min(place + CHUNK);
        if !text[place..].first_chunk().is_some_and(is_surely_tidy) {
            if let Some(untidy) = (place..end).find(is_untidy) {
                return untidy;
            }
        }
        place = end;
    }
    text.len()
}

/// Whether no untidy white space starts in a chunk, which comes with the byte after it.
///
/// It has no branches, so it compiles to a few vector instructions. It must agree with `space_at`.
#[inline]
fn is_surely_tidy(chunk: &[u8; CHUNK + 1]) -> bool {
    let mut is_doubtful = false;
    for at in 0..CHUNK {
        let (byte, next) = (chunk[at], chunk[at + 1]);
        let next_may_be_space = (next <= b' ') | (next == 0xC2) | (0xE1..=0xE3).contains(&next);
        is_doubtful |= (byte < b' ')
            | (byte == b' ') & next_may_be_space
            | (byte == 0xC2)
            | (byte == 0xE1) & (next == 0x9A)
            | (byte == 0xE2) & ((next == 0x80) | (next == 0x81))
            | (byte == 0xE3) & (next == 0x80);
    }
    !is_doubtful
}

/// Adds a piece to a text, making each run of white space one space. The text gets none at its start.
pub fn push_collapsed(text: &mut Vec<u8>, piece: &[u8]) {
    let mut place = 0;
    while place < piece.len() {
        let start = skip_spaces(piece, place);
        if start > place && text.last().is_some_and(|&last| last != b' ') {
            text.push(b' ');
        }
        place = next_untidy_space(piece, start);
        text.extend_from_slice(&piece[start..place]);
    }
}
