//! The text of markup: entities decoded, tags left out, and scripts and styles with them.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use super::characters::{characters, is_digit, previous_place};
use super::entities::{decode_entities, push_decoded};
use super::names::{INLINE, RAW_TEXT};
use super::spaces::collapse;
use super::{scan, Dialect, Kind, Name, Scanned, Token};

/// The text of some markup, with white space collapsed.
pub fn text_of<'t>(markup: impl Into<Cow<'t, [u8]>>) -> Cow<'t, [u8]> {
    collapse(written_text(markup))
}

/// The text with its white space left as it is.
pub fn written_text<'t>(markup: impl Into<Cow<'t, [u8]>>) -> Cow<'t, [u8]> {
    let markup = markup.into();
    let Some(first_mark) = memchr2(b'<', b'&', &markup) else {
        return markup;
    };
    if memchr(b'<', &markup[first_mark..]).is_none() {
        return decode_entities(markup);
    }
    let mut writer = TextWriter::with_capacity(markup.len());
    for scanned in scan(&markup, 0, markup.len(), &Dialect::excerpt()) {
        writer.push(&markup, &scanned);
    }
    Cow::Owned(writer.text)
}

/// Builds the text of markup token by token.
#[derive(Default)]
pub struct TextWriter {
    /// The text so far, with its white space as it is written.
    text: Vec<u8>,
    /// A `<sup>` tag has followed a digit. A space keeps `12<sup>99</sup>` from being 1299.
    is_raised: bool,
    is_in_xmp: bool,
}

impl TextWriter {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            text: Vec::with_capacity(capacity),
            ..Self::default()
        }
    }

    /// Adds the text before a token, and any that the token gives itself. Returns what it added.
    pub fn push(&mut self, markup: &[u8], scanned: &Scanned) -> &[u8] {
        let start = self.text.len();
        if self.is_in_xmp {
            self.text.extend_from_slice(scanned.text.of(markup));
        } else {
            push_decoded(&mut self.text, scanned.text.of(markup));
        }
        if let Some(cdata) = scanned.token.filter(|token| token.kind == Kind::Cdata) {
            self.text.extend_from_slice(cdata.cdata(markup).of(markup));
        }
        if self.is_raised && self.text.len() > start {
            self.is_raised = false;
            if characters(&self.text[start..]).next().is_some_and(is_digit) {
                self.text.insert(start, b' ');
            }
        }
        if let Some(tag) = scanned.token.filter(|token| token.is_tag()) {
            self.pass_tag(&tag);
        }
        &self.text[start..]
    }

    fn pass_tag(&mut self, tag: &Token) {
        self.is_in_xmp = tag.name == Name::Xmp && tag.is_opening() && !tag.has_slash;
        if tag.name == Name::Sup {
            self.is_raised = is_digit(&self.text[previous_place(&self.text, self.text.len())..]);
        } else if !INLINE.contains(tag.name) && !RAW_TEXT.contains(tag.name) {
            self.text.push(b' ');
            self.is_raised = false;
        }
    }
}
