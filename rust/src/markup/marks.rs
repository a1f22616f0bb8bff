//! Looks at many bytes at once, to cross the short runs that markup is made of.
//!
//! `memchr` is quicker over long runs, but costs a call for each, and finds one byte at a time.

use memchr::memchr;
use wide::u8x16;

const WIDTH: usize = 32;

/// A few bytes of a text. A set of places in it is a number, with the first place as its lowest bit.
struct Block([u8x16; 2]);

impl Block {
    /// The block that starts at this place; None if the text ends before it does.
    #[inline]
    fn at(text: &[u8], place: usize) -> Option<Block> {
        let (low, rest) = text.get(place..place + WIDTH)?.split_first_chunk()?;
        Some(Block([u8x16::new(*low), u8x16::new(*rest.first_chunk()?)]))
    }

    #[inline]
    fn places_of(&self, byte: u8) -> u32 {
        let [low, high] = self
            .0
            .map(|half| half.cmp_eq(u8x16::splat(byte)).move_mask() as u32);
        low | high << 16
    }
}

/// Where a byte next occurs, which is probably soon.
#[inline]
pub fn find_near(byte: u8, text: &[u8], from: usize) -> Option<usize> {
    match Block::at(text, from).map(|block| block.places_of(byte)) {
        Some(places) if places != 0 => Some(from + places.trailing_zeros() as usize),
        _ => Some(from + memchr(byte, text.get(from..)?)?),
    }
}

/// How many bytes from the start are surely not this one. It looks at one block at most.
#[inline]
pub fn count_others(byte: u8, bytes: &[u8]) -> usize {
    match Block::at(bytes, 0) {
        Some(block) => block.places_of(byte).trailing_zeros() as usize,
        None => bytes.iter().take_while(|&&other| other != byte).count(),
    }
}

/// The "<" or ">" that ends a tag whose name ends at `at`, if each value is written as `="…"`.
///
/// None if one is written otherwise, or the text ends too soon to tell.
#[inline]
pub fn bracket_after_tidy_attributes(text: &[u8], mut at: usize) -> Option<usize> {
    // All ones if the block starts inside a value, and one if it starts just after a value's "=".
    let (mut starts_in_value, mut starts_after_equals) = (0, 0);
    loop {
        let block = Block::at(text, at)?;
        let quotes = block.places_of(b'"');
        let in_value = after_odd_number_of(quotes) ^ starts_in_value;
        let equals = block.places_of(b'=') & !in_value;
        let brackets = (block.places_of(b'<') | block.places_of(b'>')) & !in_value;
        let in_tag = brackets ^ brackets.wrapping_sub(1);
        // The quotes that open a value must be just the places that follow an "=".
        if (quotes & in_value ^ (equals << 1 | starts_after_equals)) & in_tag != 0 {
            return None;
        }
        if brackets != 0 {
            return Some(at + brackets.trailing_zeros() as usize);
        }
        starts_in_value = (in_value >> (WIDTH - 1)).wrapping_neg();
        starts_after_equals = equals >> (WIDTH - 1);
        at += WIDTH;
    }
}

/// The places that have an odd number of these places at or before them.
#[inline]
fn after_odd_number_of(mut places: u32) -> u32 {
    for shift in [1, 2, 4, 8, 16] {
        places ^= places << shift;
    }
    places
}

/// A run of ASCII letters and digits.
pub struct Run {
    /// Its first eight bytes in lower case, the first of them lowest. Any beyond its length mean nothing.
    pub start: u64,
    /// At most 16.
    pub length: usize,
}

/// The run that starts at this place; None if the text ends too soon to tell.
#[inline]
pub fn letters_and_digits_at(text: &[u8], at: usize) -> Option<Run> {
    const LOWER_CASE: u8 = 0x20;
    let bytes: &[u8; 16] = text.get(at..)?.first_chunk()?;
    let is_within = |block: u8x16, first: u8, last: u8| {
        block
            .max(u8x16::splat(first))
            .min(u8x16::splat(last))
            .cmp_eq(block)
    };
    let block = u8x16::new(*bytes);
    let in_run =
        is_within(block | u8x16::splat(LOWER_CASE), b'a', b'z') | is_within(block, b'0', b'9');
    Some(Run {
        start: u64::from_le_bytes(*bytes.first_chunk()?) | u64::from_le_bytes([LOWER_CASE; 8]),
        length: in_run.move_mask().trailing_ones() as usize,
    })
}
