//! Turns the engine's offsets in bytes into Python's offsets in code points, and back.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::markup::characters::{count_characters, starts_character};

/// No lookup counts more bytes than this.
const BLOCK: usize = 128;

/// The counts for one text. They are made only as far as places are asked for.
#[derive(Default)]
pub struct Offsets {
    /// How many code points start before each block.
    before_block: Mutex<Vec<usize>>,
}

impl Offsets {
    /// How many code points there are before a byte.
    pub fn in_code_points(&self, text: &[u8], place: usize) -> usize {
        let block = place / BLOCK;
        let mut counts = self.counts();
        while counts.len() <= block {
            count_next_block(&mut counts, text);
        }
        counts[block] + count_characters(&text[block * BLOCK..place])
    }

    /// The byte at which a code point starts, or the text's end if it has too few.
    pub fn in_bytes(&self, text: &[u8], code_points: usize) -> usize {
        if code_points == 0 {
            return 0;
        }
        let mut counts = self.counts();
        while counts.len() * BLOCK <= text.len() && counts.last() < Some(&code_points) {
            count_next_block(&mut counts, text);
        }
        let block = counts.partition_point(|&before| before <= code_points) - 1;
        (block * BLOCK..text.len())
            .filter(|&place| starts_character(text[place]))
            .nth(code_points - counts[block])
            .unwrap_or(text.len())
    }

    fn counts(&self) -> MutexGuard<'_, Vec<usize>> {
        // A panic cannot leave a wrong count behind.
        self.before_block
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn count_next_block(counts: &mut Vec<usize>, text: &[u8]) {
    let start = counts.len() * BLOCK;
    let before = counts.last().map_or(0, |earlier| {
        earlier + count_characters(&text[start - BLOCK..start])
    });
    counts.push(before);
}
