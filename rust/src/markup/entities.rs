//! Decodes entities, as Python's `html.unescape` does.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use memchr::memchr;

use super::host::ask_once;

const LONGEST_NAME: usize = 32;
const SHORTEST_NAME: usize = 2;
const MOST_DIGITS: usize = 20;
/// Below this number, HTML drops some characters and reads others as Windows does.
const IRREGULAR_NUMBERS: u32 = 0xA0;

static NAMED: OnceLock<HashMap<Vec<u8>, Vec<u8>>> = OnceLock::new();
static IRREGULAR: OnceLock<Vec<Vec<u8>>> = OnceLock::new();

/// Where a text is written, which decides what counts as an entity.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Setting {
    BetweenTags,
    Attribute,
}

/// Decodes the entities of text that stands between tags.
pub fn decode_entities<'t>(text: impl Into<Cow<'t, [u8]>>) -> Cow<'t, [u8]> {
    decode(text.into(), Setting::BetweenTags)
}

/// Decodes as a browser does in an attribute, where the "&copy=1" of a URL is no entity.
pub fn decode_attribute<'t>(value: impl Into<Cow<'t, [u8]>>) -> Cow<'t, [u8]> {
    decode(value.into(), Setting::Attribute)
}

/// Adds text that stands between tags to `decoded`.
pub fn push_decoded(decoded: &mut Vec<u8>, text: &[u8]) {
    push(decoded, text, Setting::BetweenTags);
}

#[inline]
fn decode(text: Cow<'_, [u8]>, setting: Setting) -> Cow<'_, [u8]> {
    if memchr(b'&', &text).is_none() {
        return text;
    }
    let mut decoded = Vec::with_capacity(text.len());
    push(&mut decoded, &text, setting);
    Cow::Owned(decoded)
}

fn push(decoded: &mut Vec<u8>, mut text: &[u8], setting: Setting) {
    while let Some(ampersand) = memchr(b'&', text) {
        decoded.extend_from_slice(&text[..ampersand]);
        text = &text[ampersand + 1..];
        let length = match text {
            [b'#', b'x' | b'X', digits @ ..] => {
                push_numbered(decoded, digits, 16).map(|length| length + 2)
            }
            [b'#', digits @ ..] => push_numbered(decoded, digits, 10).map(|length| length + 1),
            _ => push_named(decoded, text, setting),
        };
        match length {
            Some(length) => text = &text[length..],
            None => decoded.push(b'&'),
        }
    }
    decoded.extend_from_slice(text);
}

/// Adds the character whose number the text starts with. Returns how many bytes that used.
fn push_numbered(decoded: &mut Vec<u8>, text: &[u8], radix: u32) -> Option<usize> {
    let (mut number, mut length) = (0_u32, 0);
    for digit in text
        .iter()
        .take(MOST_DIGITS)
        .map_while(|&byte| char::from(byte).to_digit(radix))
    {
        number = number.saturating_mul(radix).saturating_add(digit);
        length += 1;
    }
    if length == 0 {
        return None;
    }
    if number < IRREGULAR_NUMBERS {
        let irregular = ask_once(&IRREGULAR, |host| {
            host.numbered_entities(0..IRREGULAR_NUMBERS)
        });
        decoded.extend_from_slice(&irregular[number as usize]);
    } else {
        let character = char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER);
        if !is_noncharacter(character.into()) {
            decoded.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
    Some(with_semicolon(text, length))
}

/// Whether Unicode has set a code point aside, never to be a character.
fn is_noncharacter(code_point: u32) -> bool {
    (0xFDD0..=0xFDEF).contains(&code_point) || code_point & 0xFFFE == 0xFFFE
}

/// Adds the entity whose name the text starts with. Returns how many bytes that used.
fn push_named(decoded: &mut Vec<u8>, text: &[u8], setting: Setting) -> Option<usize> {
    let letters = text
        .iter()
        .take(LONGEST_NAME)
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    if letters < SHORTEST_NAME
        || (setting == Setting::Attribute && text.get(letters) == Some(&b'='))
    {
        return None;
    }
    let named = ask_once(&NAMED, |host| {
        host.named_entities()
            .into_iter()
            .map(|entity| (entity.name, entity.text))
            .collect()
    });
    let whole = with_semicolon(text, letters);
    // Between tags, an old entity that needs no semicolon may run into a word, as in "&copy2020".
    let shortest = if setting == Setting::Attribute {
        whole
    } else {
        SHORTEST_NAME
    };
    (shortest..=whole).rev().find_map(|length| {
        decoded.extend_from_slice(named.get(&text[..length])?);
        Some(length)
    })
}

fn with_semicolon(text: &[u8], length: usize) -> usize {
    length + usize::from(text.get(length) == Some(&b';'))
}
