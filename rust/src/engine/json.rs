//! Finds where a value in a script ends, without building it.

use memchr::memchr2;

use crate::markup::host::{host, Notation};

/// Python refuses deeper values and longer integers from some size on, which depends on its version and
/// its settings. Up to these sizes it never does.
const SURE_DEPTH: usize = 200;
const SURE_DIGITS: usize = 640;

const CONSTANTS: [&[u8]; 6] = [
    b"null",
    b"true",
    b"false",
    b"NaN",
    b"Infinity",
    b"-Infinity",
];

/// The place after the value that starts at `start`, if one does.
pub fn end_of_value(text: &[u8], start: usize, notation: Notation) -> Option<usize> {
    if notation == Notation::Json {
        let mut scanner = Scanner {
            text,
            place: start,
            is_outsized: false,
        };
        scanner.value()?;
        if !scanner.is_outsized {
            return Some(scanner.place);
        }
    }
    Some(start + host().length_of_value(&text[start..], notation)?)
}

/// Passes over JSON as `json.JSONDecoder(strict=False)` reads it. Each method gives None for an error.
struct Scanner<'t> {
    text: &'t [u8],
    place: usize,
    /// It has passed something that only Python can judge.
    is_outsized: bool,
}

impl Scanner<'_> {
    fn value(&mut self) -> Option<()> {
        // The closing bracket of each open container.
        let mut closers = Vec::new();
        loop {
            if let Some(closer) = self.opening_bracket() {
                closers.push(closer);
                self.is_outsized |= closers.len() > SURE_DEPTH;
                self.spaces();
                if self.text.get(self.place) != Some(&closer) {
                    self.before_item(closer)?;
                    continue;
                }
            } else {
                self.scalar()?;
            }
            // A value has ended. Close containers until one has another item.
            loop {
                let Some(&closer) = closers.last() else {
                    return Some(());
                };
                self.spaces();
                if self.take(b',') {
                    self.before_item(closer)?;
                    break;
                }
                self.expect(closer)?;
                closers.pop();
            }
        }
    }

    /// Passes an opening bracket, and returns its partner.
    fn opening_bracket(&mut self) -> Option<u8> {
        if self.take(b'{') {
            Some(b'}')
        } else {
            self.take(b'[').then_some(b']')
        }
    }

    /// Passes what stands before a container's next value: white space and, in an object, a key.
    fn before_item(&mut self, closer: u8) -> Option<()> {
        self.spaces();
        if closer == b'}' {
            self.string()?;
            self.spaces();
            self.expect(b':')?;
            self.spaces();
        }
        Some(())
    }

    fn scalar(&mut self) -> Option<()> {
        let rest = &self.text[self.place..];
        match rest {
            [b'"', ..] => self.string(),
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                self.number();
                Some(())
            }
            _ => {
                self.place += CONSTANTS
                    .iter()
                    .find(|constant| rest.starts_with(constant))?
                    .len();
                Some(())
            }
        }
    }

    fn string(&mut self) -> Option<()> {
        self.expect(b'"')?;
        loop {
            self.place += memchr2(b'"', b'\\', &self.text[self.place..])?;
            if self.take(b'"') {
                return Some(());
            }
            self.place += match &self.text[self.place + 1..] {
                [b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [b'u', digits @ ..] if digits.get(..4)?.iter().all(u8::is_ascii_hexdigit) => 6,
                _ => return None,
            };
        }
    }

    /// A point or an exponent with no digit after it is not part of the number.
    fn number(&mut self) {
        self.take(b'-');
        if !self.take(b'0') {
            self.is_outsized |= self.digits() > SURE_DIGITS;
        }
        if let [b'.', b'0'..=b'9', ..] = self.text[self.place..] {
            self.place += 1;
            self.digits();
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
            self.text[self.place..]
        {
            self.place += 2;
            self.digits();
        }
    }

    /// Passes any digits, and returns how many there were.
    fn digits(&mut self) -> usize {
        let count = self.text[self.place..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        self.place += count;
        count
    }

    fn spaces(&mut self) {
        while let Some(b' ' | b'\t' | b'\n' | b'\r') = self.text.get(self.place) {
            self.place += 1;
        }
    }

    /// Passes a byte if it comes next, and says whether it did.
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.text.get(self.place) == Some(&byte);
        self.place += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, byte: u8) -> Option<()> {
        self.take(byte).then_some(())
    }
}
