//! The scripts and tags that may hold JSON with certain keys. See data/index.py and data/keys.py.

use memchr::memmem::Finder;
use memchr::{memchr2_iter, memchr3_iter};

use crate::markup::spaces::skip_spaces;
use crate::markup::{Document, Name, Span, Token};

/// A place that may hold data.
pub struct Holder {
    pub tag_start: usize,
    /// A script's content; None where it is the tag's attributes that may hold data.
    pub content: Option<Span>,
}

/// Alternatives, each of which is the words that must all be there. With none, any text will do.
pub struct KeyTest<'w> {
    alternatives: Vec<Vec<Finder<'w>>>,
}

impl<'w> KeyTest<'w> {
    pub fn new(alternatives: &'w [Vec<String>]) -> Self {
        let finders = |words: &'w Vec<String>| words.iter().map(Finder::new).collect();
        KeyTest {
            alternatives: alternatives.iter().map(finders).collect(),
        }
    }

    fn can_hold(&self, text: &[u8]) -> bool {
        let has_all = |words: &Vec<Finder>| words.iter().all(|word| word.find(text).is_some());
        self.alternatives.is_empty()
            || self.alternatives.iter().any(has_all)
            || escapes_letters(text)
    }
}

/// The holders of an HTML page, in page order. Flight data may split a key, so all of that is listed.
pub fn holders(document: &Document, keys: &KeyTest) -> Vec<Holder> {
    let text = document.text();
    let mut holders = Vec::new();
    for tag in document.real_tags().filter(Token::is_opening) {
        let written = tag.span().of(text);
        if has_bracketed_value(written) && keys.can_hold(written) {
            holders.push(Holder {
                tag_start: tag.start,
                content: None,
            });
        }
        if tag.name == Name::Script {
            let content = Span::new(tag.end, tag.resume_after(text, document.dialect()));
            let code = content.of(text);
            if !code.is_empty() && (is_flight(code) || keys.can_hold(code)) {
                holders.push(Holder {
                    tag_start: tag.start,
                    content: Some(content),
                });
            }
        }
    }
    holders
}

fn is_flight(code: &[u8]) -> bool {
    let call = &code[skip_spaces(code, 0)..];
    call.strip_prefix(b"(")
        .unwrap_or(call)
        .starts_with(b"self.__next_f")
}

/// Whether a value in a tag may start with a bracket, or with an entity that may be one.
fn has_bracketed_value(tag: &[u8]) -> bool {
    memchr3_iter(b'{', b'[', b'&', tag).any(|place| {
        let mut before = tag[..place].iter();
        before.rfind(|byte| !matches!(byte, b'"' | b'\'' | b' ' | b'\t'..=b'\r')) == Some(&b'=')
    })
}

/// Whether a letter, digit or "@" is written as an escape or an entity. Such a text can hold any key.
fn escapes_letters(text: &[u8]) -> bool {
    memchr2_iter(b'\\', b'&', text).any(|place| match &text[place..] {
        [b'\\', b'u', b'0', b'0', digits @ ..] | [b'\\', b'x', digits @ ..] => {
            is_letter(digits, 2, 16)
        }
        [b'\\', b'u', b'{', digits @ ..] | [b'&', b'#', b'x' | b'X', digits @ ..] => {
            is_letter(without_zeros(digits), 2, 16)
        }
        [b'&', b'#', digits @ ..] => is_letter(without_zeros(digits), 4, 10),
        other => other.starts_with(b"\\100") || other.starts_with(b"&commat"),
    })
}

/// Whether the number at the start, of at most so many digits, is the code of one of those.
fn is_letter(text: &[u8], most_digits: usize, radix: u32) -> bool {
    let digits = text
        .iter()
        .take(most_digits)
        .map_while(|&byte| char::from(byte).to_digit(radix));
    let code = digits.fold(0, |code, digit| code * radix + digit);
    u8::try_from(code).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b'@')
}

fn without_zeros(digits: &[u8]) -> &[u8] {
    &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..]
}
