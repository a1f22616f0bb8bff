//! A hash map for keys that are made of a few numbers, such as steps and places.
//!
//! The standard hasher would take longer than most of the lookups that these maps save.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub type NumberMap<Key, Value> = HashMap<Key, Value, BuildHasherDefault<NumberHasher>>;

/// 2⁶⁴ divided by the golden ratio. Multiplying by it spreads neighbouring numbers evenly.
const SPREAD: u128 = 0x9E37_79B9_7F4A_7C15;

#[derive(Default)]
pub struct NumberHasher(u64);

impl Hasher for NumberHasher {
    fn write_usize(&mut self, number: usize) {
        let product = u128::from(self.0 ^ number as u64) * SPREAD;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_usize(byte.into());
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
