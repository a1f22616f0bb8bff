//! The characters of UTF-8 text that may hold lone surrogates, and their letter case.

use std::sync::OnceLock;

use super::host::{ask_once, Character};

/// The host is asked about so many code points at a time.
const BLOCK_SIZE: usize = 128;
const BLOCK_COUNT: usize = (char::MAX as usize + 1) / BLOCK_SIZE;

static BLOCKS: [OnceLock<Box<[Character]>>; BLOCK_COUNT] = [const { OnceLock::new() }; BLOCK_COUNT];

/// Whether a byte is the first of a character.
#[inline]
pub fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// The length of a text in code points.
pub fn count_characters(text: &[u8]) -> usize {
    // The count of one block fits in a byte, so the processor can add many bytes at once.
    let in_block = |block: &[u8]| -> u8 {
        let starts = block.iter().map(|&byte| u8::from(starts_character(byte)));
        starts.sum()
    };
    text.chunks(128).map(in_block).map(usize::from).sum()
}

/// The place after the character that starts at `place`.
#[inline]
pub fn next_place(text: &[u8], place: usize) -> usize {
    let mut next = place + 1;
    while next < text.len() && !starts_character(text[next]) {
        next += 1;
    }
    next
}

/// Where the character before `place` starts, or 0 if there is none.
#[inline]
pub fn previous_place(text: &[u8], place: usize) -> usize {
    text[..place]
        .iter()
        .rposition(|&byte| starts_character(byte))
        .unwrap_or(0)
}

/// The code point of one encoded character.
fn code_point(character: &[u8]) -> usize {
    let first = character[0] & (0x7F >> character[0].leading_ones().min(7));
    character[1..]
        .iter()
        .fold(usize::from(first), |high, byte| {
            high << 6 | usize::from(byte & 0x3F)
        })
}

fn look_up(character: &[u8]) -> &'static Character {
    let code_point = code_point(character);
    let block = ask_once(&BLOCKS[code_point / BLOCK_SIZE], |host| {
        let first = code_point - code_point % BLOCK_SIZE;
        host.characters(first as u32..(first + BLOCK_SIZE) as u32)
            .into()
    });
    &block[code_point % BLOCK_SIZE]
}

/// The characters of a text, each as its bytes.
pub fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|_, &next| !starts_character(next))
}

/// A number that is the same for the characters that `re.IGNORECASE` takes for equal.
#[inline]
pub fn caseless(character: &[u8]) -> u32 {
    match character {
        [ascii] => ascii.to_ascii_lowercase().into(),
        _ => look_up(character).caseless,
    }
}

/// As `str.casefold`.
pub fn casefold(text: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(text.len());
    for character in characters(text) {
        match character {
            [ascii] => folded.push(ascii.to_ascii_lowercase()),
            _ => folded.extend_from_slice(&look_up(character).casefolded),
        }
    }
    folded
}

/// As `str.isdigit`, which holds for "²" and "٣" too.
pub fn is_digit(character: &[u8]) -> bool {
    match character {
        [] => false,
        [ascii] => ascii.is_ascii_digit(),
        _ => look_up(character).is_digit,
    }
}
