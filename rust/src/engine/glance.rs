//! Rules an element out by the first letters of its text, without finding where it ends.
//!
//! It mirrors `other_text` in `markup/tidy.py`. An element that is ruled out leaves no stall, so
//! the two must rule out the very same elements. Sloppy markup is never ruled out.

use memchr::memchr;

use crate::markup::names::TEXT_ONLY;
use crate::markup::{Name, Token};

const MOST_LETTERS: usize = 12;
/// How many tags, comments and `&nbsp;` may come before the text.
const MOST_PASSED: usize = 12;

/// The start of the first word of a template's text.
pub struct FirstWord {
    letters: Vec<u8>,
    /// The names of the tags that may start a record, whose text would not count.
    halts: Vec<Vec<u8>>,
}

impl FirstWord {
    /// None if the words do not start with a plain ASCII character.
    pub fn new(words: &[u8], halts: &[&[u8]]) -> Option<Self> {
        let plain = words.iter().copied().take_while(|&byte| is_plain(byte));
        let letters: Vec<u8> = plain.take(MOST_LETTERS).collect();
        (!letters.is_empty()).then(|| FirstWord {
            letters,
            halts: halts.iter().map(|name| name.to_vec()).collect(),
        })
    }

    /// Whether the text after an opening tag surely starts otherwise.
    pub fn rules_out(&self, markup: &[u8], tag: &Token) -> bool {
        let Some(text) = self.text_after(markup, tag) else {
            return false;
        };
        for (index, letter) in self.letters.iter().enumerate() {
            match text.get(index) {
                Some(byte) if byte.eq_ignore_ascii_case(letter) => {}
                Some(&byte) => return is_plain(byte),
                None => return index > 0,
            }
        }
        false
    }

    /// The markup from the first character of text on, if only tidy markup comes before that.
    fn text_after<'m>(&self, markup: &'m [u8], tag: &Token) -> Option<&'m [u8]> {
        let after_name = tag.start + 1 + tag.written_name(markup).len();
        let mut rest = after_spaces(after_rest_of_tag(&markup[after_name..])?);
        for _ in 0..MOST_PASSED {
            rest = after_spaces(match rest {
                [b'<', b'/', tag @ ..] => {
                    after_spaces(after_name_of_tag(tag)?).strip_prefix(b">")?
                }
                [b'<', b'!', b'-', b'-', comment @ ..] => after_comment(comment)?,
                [b'<', tag @ ..] => self.after_opening_tag(tag)?,
                [b'&', entity @ ..] => entity.strip_prefix(b"nbsp;")?,
                _ => break,
            });
        }
        Some(rest)
    }

    fn after_opening_tag<'m>(&self, tag: &'m [u8]) -> Option<&'m [u8]> {
        let rest = after_name_of_tag(tag)?;
        let (name, &following) = (&tag[..tag.len() - rest.len()], rest.first()?);
        let halts = TEXT_ONLY.contains(Name::of(name))
            || self
                .halts
                .iter()
                .any(|halt| halt.eq_ignore_ascii_case(name));
        if halts || !(is_space(following) || matches!(following, b'/' | b'>')) {
            return None;
        }
        after_rest_of_tag(rest)
    }
}

/// Whether a byte is a visible ASCII character that starts neither a tag nor an entity.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_graphic() && !matches!(byte, b'<' | b'&')
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn after_all(markup: &[u8], is_passed: impl Fn(u8) -> bool) -> &[u8] {
    &markup[markup.iter().take_while(|&&byte| is_passed(byte)).count()..]
}

fn after_spaces(markup: &[u8]) -> &[u8] {
    after_all(markup, is_space)
}

fn after_name_of_tag(markup: &[u8]) -> Option<&[u8]> {
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'_' | b'-');
    let is_name = markup.first()?.is_ascii_alphabetic();
    is_name.then(|| after_all(markup, is_in_name))
}

/// Passes a tag's attributes and its ">", if each value follows its "=" at once.
fn after_rest_of_tag(mut rest: &[u8]) -> Option<&[u8]> {
    let is_bare = |byte: u8| !is_space(byte) && !matches!(byte, b'<' | b'>');
    loop {
        rest = match after_all(rest, |byte| !matches!(byte, b'<' | b'>' | b'=')) {
            [b'>', after @ ..] => return Some(after),
            [b'=', quote @ (b'"' | b'\''), value @ ..] => &value[memchr(*quote, value)? + 1..],
            [b'=', first, value @ ..] if is_bare(*first) => after_all(value, is_bare),
            _ => return None,
        };
    }
}

/// Passes a comment after its "<!--", if its first "--" is that of its end.
fn after_comment(comment: &[u8]) -> Option<&[u8]> {
    if comment.starts_with(b">") || comment.starts_with(b"->") {
        return None;
    }
    let dashes = comment.windows(2).position(|pair| pair == b"--")?;
    comment[dashes..].strip_prefix(b"-->")
}
