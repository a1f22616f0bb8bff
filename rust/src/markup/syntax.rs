//! What a tag, a comment and a script look like.
//!
//! To keep a function from reading past some place, cut the text there.

use memchr::{memchr2, memchr_iter, memmem};

use super::marks::{bracket_after_tidy_attributes, find_near, letters_and_digits_at, Run};
use super::names::{folds_to, RAW_TEXT, TEXT_ONLY};
use super::{Dialect, Name, Span};

const CDATA_START: &[u8] = b"<![CDATA[";
const CDATA_END: &[u8] = b"]]>";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Opening,
    Closing,
    Cdata,
    /// A comment or a declaration.
    Comment,
}

/// A tag, a comment, a declaration or CDATA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub start: usize,
    pub end: usize,
    pub kind: Kind,
    /// `Other` for what is no tag.
    pub name: Name,
    /// Whether it is a tag that ends in "/>".
    pub has_slash: bool,
}

/// An attribute as it is written. One without a value has an empty one, just after its name.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Span,
    pub value: Span,
}

impl Token {
    pub fn is_opening(&self) -> bool {
        self.kind == Kind::Opening
    }

    pub fn is_closing(&self) -> bool {
        self.kind == Kind::Closing
    }

    pub fn is_tag(&self) -> bool {
        self.is_opening() || self.is_closing()
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// A tag's name as it is written.
    pub fn written_name<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        self.span_of_name(text).of(text)
    }

    #[inline]
    fn span_of_name(&self, text: &[u8]) -> Span {
        let start = self.start + 1 + usize::from(self.is_closing());
        let end = match self.name.length() {
            Some(length) => start + length,
            None => skip_until(&text[..self.end], start, END_OF_NAME),
        };
        Span::new(start, end)
    }

    /// Whether a tag is one that `xml_only_tag_at` gives.
    pub(super) fn is_xml_only(&self, text: &[u8]) -> bool {
        self.name == Name::Other
            && !self
                .written_name(text)
                .first()
                .is_some_and(u8::is_ascii_alphabetic)
    }

    /// The text of CDATA; empty for any other token.
    pub fn cdata(&self, text: &[u8]) -> Span {
        if self.kind != Kind::Cdata {
            return Span::empty_at(self.end);
        }
        let start = self.start + CDATA_START.len();
        let is_closed = text[start..self.end].ends_with(CDATA_END);
        Span::new(
            start,
            self.end - if is_closed { CDATA_END.len() } else { 0 },
        )
    }

    /// A tag's attributes, in the order in which they are written.
    pub fn attributes<'t>(&self, text: &'t [u8]) -> Attributes<'t> {
        Attributes {
            text: &text[..self.end],
            at: self.span_of_name(text).end,
        }
    }

    /// The value of a tag's attribute, as it is written. Of two with one name, the first counts.
    pub fn attribute(&self, text: &[u8], folded_name: &[u8]) -> Option<Span> {
        let found = self
            .attributes(text)
            .find(|each| folds_to(each.name.of(text), folded_name));
        found.map(|attribute| attribute.value)
    }

    /// Where markup goes on after this token: past the inside of an element that holds only text.
    #[inline(always)]
    pub fn resume_after(&self, text: &[u8], dialect: &Dialect) -> usize {
        if TEXT_ONLY.contains(self.name) && self.is_opening() && !self.has_slash {
            dialect.end_of_text(text, self.name, self.end)
        } else {
            self.end
        }
    }
}

// The classes of bytes, each a bit.
const SPACE: u8 = 1;
const SLASH: u8 = 2;
const BRACKET: u8 = 4;
const EQUALS: u8 = 8;
const END_OF_NAME: u8 = SPACE | SLASH | BRACKET;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t'..=b'\r' => SPACE,
            b'/' => SLASH,
            b'<' | b'>' => BRACKET,
            b'=' => EQUALS,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is_in(byte: u8, classes: u8) -> bool {
    CLASSES[usize::from(byte)] & classes != 0
}

/// The first place from `at` on whose byte is in one of these classes, or else the end.
#[inline]
fn skip_until(text: &[u8], mut at: usize, classes: u8) -> usize {
    while at < text.len() && !is_in(text[at], classes) {
        at += 1;
    }
    at
}

/// The first place from `at` on whose byte is in none of these classes, or else the end.
#[inline]
fn skip_over(text: &[u8], mut at: usize, classes: u8) -> usize {
    while at < text.len() && is_in(text[at], classes) {
        at += 1;
    }
    at
}

/// The first place from `at` on that is not ASCII white space.
pub(super) fn skip_spaces(text: &[u8], at: usize) -> usize {
    skip_over(text, at, SPACE)
}

/// Whether a text starts with this whole name of a tag, in any letter case.
pub(super) fn starts_with_name(text: &[u8], name: &[u8]) -> bool {
    text.get(..name.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(name))
        && text
            .get(name.len())
            .is_none_or(|&next| is_in(next, END_OF_NAME))
}

/// The first token that starts at `from` or later.
#[inline(always)]
pub fn next_token(text: &[u8], mut from: usize) -> Option<Token> {
    loop {
        from = find_near(b'<', text, from)?;
        if let Some(tag) = tidy_tag_at(text, from) {
            return Some(tag);
        }
        if let Some(token) = token_at(text, from) {
            return Some(token);
        }
        from += 1;
    }
}

/// A quicker `token_at` for the usual tag: a short name, and values in double quotes.
#[inline(always)]
pub(super) fn tidy_tag_at(text: &[u8], start: usize) -> Option<Token> {
    let is_closing = *text.get(start + 1)? == b'/';
    let name_start = start + 1 + usize::from(is_closing);
    let Run {
        start: word,
        length,
    } = letters_and_digits_at(text, name_start)?;
    let name_end = name_start + length;
    if length >= 8 || !(word as u8).is_ascii_lowercase() || !is_in(text[name_end], END_OF_NAME) {
        return None;
    }
    let bracket = if text[name_end] == b'>' {
        name_end
    } else {
        bracket_after_tidy_attributes(text, name_end)?
    };
    (text[bracket] == b'>').then(|| Token {
        start,
        end: bracket + 1,
        kind: if is_closing {
            Kind::Closing
        } else {
            Kind::Opening
        },
        name: Name::with_key(word & ((1 << (8 * length)) - 1)),
        has_slash: text[bracket - 1] == b'/',
    })
}

/// The token that starts at this place, if one does.
pub fn token_at(text: &[u8], start: usize) -> Option<Token> {
    match text.get(start..)? {
        [b'<', b'!' | b'?', ..] => Some(other_token_at(text, start)),
        _ => tag_at(text, start, u8::is_ascii_alphabetic),
    }
}

/// The tag at this place whose name starts as only one of XML may, such as `<名前>` or `<_id>`.
///
/// It is no token, and so is text to all but a search for its name.
pub(super) fn xml_only_tag_at(text: &[u8], start: usize) -> Option<Token> {
    tag_at(text, start, |&first| first == b'_' || !first.is_ascii())
}

/// The tag that starts at this place, if one does and `may_start_name` accepts its name's first byte.
#[inline]
pub(super) fn tag_at(
    text: &[u8],
    start: usize,
    may_start_name: impl Fn(&u8) -> bool,
) -> Option<Token> {
    let (kind, name_start) = match text.get(start..)? {
        [b'<', b'/', first, ..] if may_start_name(first) => (Kind::Closing, start + 2),
        [b'<', first, ..] if may_start_name(first) => (Kind::Opening, start + 1),
        _ => return None,
    };
    let name_end = skip_until(text, name_start, END_OF_NAME);
    let name = Name::of(&text[name_start..name_end]);
    let mut at = name_end;
    loop {
        let stop = skip_until(text, at, BRACKET | EQUALS);
        let (end, has_slash) = match text.get(stop) {
            Some(b'=') => {
                at = value_after(text, stop).end;
                continue;
            }
            Some(b'>') => (stop + 1, stop > at && text[stop - 1] == b'/'),
            // A tag that lacks its ">" ends at the next "<", so that the next tag is not lost.
            _ => (stop, false),
        };
        return Some(Token {
            start,
            end,
            kind,
            name,
            has_slash,
        });
    }
}

/// The comment, CDATA or declaration whose "<!" or "<?" is at this place.
fn other_token_at(text: &[u8], start: usize) -> Token {
    let rest = &text[start..];
    let (kind, length) = if let Some(inside) = rest.strip_prefix(b"<!--") {
        (
            Kind::Comment,
            length_of_comment(inside).map(|length| length + 4),
        )
    } else if rest.starts_with(CDATA_START) {
        (
            Kind::Cdata,
            memmem::find(rest, CDATA_END).map(|at| at + CDATA_END.len()),
        )
    } else {
        let bracket = memchr2(b'<', b'>', &rest[1..]).map(|at| at + 1);
        (
            Kind::Comment,
            bracket.map(|at| at + usize::from(rest[at] == b'>')),
        )
    };
    let end = start + length.unwrap_or(rest.len());
    Token {
        start,
        end,
        kind,
        name: Name::Other,
        has_slash: false,
    }
}

/// How much of what follows a "<!--" belongs to the comment; None if that never ends.
fn length_of_comment(inside: &[u8]) -> Option<usize> {
    let is_end = |&at: &usize| {
        matches!(
            inside[..at],
            [] | [b'-'] | [.., b'-', b'-'] | [.., b'-', b'-', b'!']
        )
    };
    memchr_iter(b'>', inside).find(is_end).map(|at| at + 1)
}

/// An attribute's value, and where it ends with its closing quote.
struct Value {
    inside: Span,
    end: usize,
}

/// The value that follows the "=" at this place.
#[inline]
fn value_after(text: &[u8], equals: usize) -> Value {
    let start = skip_spaces(text, equals + 1);
    if let Some(&quote @ (b'"' | b'\'')) = text.get(start) {
        let closing = find_near(quote, text, start + 1).unwrap_or(text.len());
        return Value {
            inside: Span::new(start + 1, closing),
            end: text.len().min(closing + 1),
        };
    }
    let end = skip_until(text, start, SPACE | BRACKET);
    Value {
        inside: Span::new(start, end),
        end,
    }
}

/// The attributes of one tag.
pub struct Attributes<'t> {
    /// Cut at the tag's end.
    text: &'t [u8],
    at: usize,
}

impl Iterator for Attributes<'_> {
    type Item = Attribute;

    #[inline]
    fn next(&mut self) -> Option<Attribute> {
        let text = self.text;
        loop {
            let start = skip_over(text, self.at, END_OF_NAME);
            if start == text.len() {
                return None;
            }
            let name = Span::new(start, skip_until(text, start, END_OF_NAME | EQUALS));
            self.at = skip_spaces(text, name.end);
            if text.get(self.at) != Some(&b'=') {
                return Some(Attribute {
                    name,
                    value: Span::empty_at(name.end),
                });
            }
            let value = value_after(text, self.at);
            self.at = value.end;
            if !name.is_empty() {
                return Some(Attribute {
                    name,
                    value: value.inside,
                });
            }
        }
    }
}

/// A token with the text before it, or else the last text.
#[derive(Clone, Copy, Debug)]
pub struct Scanned {
    pub text: Span,
    pub token: Option<Token>,
}

/// Each token between two places with the text before it, and then the last text.
///
/// The content of a script or style is left out.
pub fn scan<'t>(
    markup: &'t [u8],
    mut start: usize,
    end: usize,
    dialect: &'t Dialect,
) -> impl Iterator<Item = Scanned> + 't {
    let mut text_start = Some(start.min(end));
    std::iter::from_fn(move || {
        let since = text_start.take()?;
        let token = next_token(&markup[..end], start);
        if let Some(token) = token {
            start = token.resume_after(markup, dialect).min(end);
            text_start = Some(if RAW_TEXT.contains(token.name) {
                start
            } else {
                token.end
            });
        }
        let text = Span::new(since, token.map_or(end, |token| token.start));
        Some(Scanned { text, token })
    })
}
