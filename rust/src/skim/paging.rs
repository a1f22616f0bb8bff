//! The links and buttons that may lead to the next page. See clues/paging/candidates.py.

use std::borrow::Cow;

use memchr::{memchr2_iter, memmem};

use super::opening_tags;
use crate::markup::characters::{next_place, previous_place};
use crate::markup::entities::decode_attribute;
use crate::markup::names::VOID;
use crate::markup::spaces::collapse;
use crate::markup::text::text_of;
use crate::markup::{scan, Dialect, Document, Name, Names, Span, Token};

/// Python reads at least this many bytes of a link's content. A longer link is left to it.
const LONGEST_INSIDE: usize = 4000;
const CONTROLS: [Name; 5] = [Name::A, Name::Link, Name::Area, Name::Button, Name::Input];
const CAPTIONS: [&[u8]; 3] = [b"aria-label", b"title", b"alt"];

/// A link or a button.
pub struct Control<'t> {
    pub start: usize,
    /// `Anchor.text`, and then `Anchor.captions`. None if more than these may show where it leads.
    pub words: Option<Vec<Cow<'t, [u8]>>>,
}

/// For each "next" or "Next", the link before it and one within `reach` characters after it.
pub fn links_near_next(document: &Document, reach: usize) -> Vec<usize> {
    let text = document.text();
    let mut places = Vec::new();
    for word in ["next", "Next"] {
        let mut start = 0;
        for at in memmem::find_iter(text, word) {
            let end = (0..reach).fold(at, |place, _| next_place(text, place).min(text.len()));
            places.extend(memmem::rfind(&text[start..at], b"<a ").map(|place| start + place));
            places.extend(memmem::find(&text[at..end], b"<a ").map(|place| at + place));
            start = at + 1;
        }
    }
    places.sort_unstable();
    places.dedup();
    places.retain(|&place| document.starts_real_tag(place));
    places
}

/// Every link and button. A "next" within `reach` characters before one may be its name.
///
/// `text` is the document's, borrowed for as long as the result is needed.
pub fn controls<'t>(document: &Document, text: &'t [u8], reach: usize) -> Vec<Control<'t>> {
    let nexts = places_of_next(text);
    let is_near_next = |tag: &Token, end: usize| {
        let Some(&last) = nexts[..nexts.partition_point(|&place| place < end)].last() else {
            return false;
        };
        // No character has more than four bytes, so most need no counting.
        last + 4 * reach >= tag.start
            && last >= (0..reach).fold(tag.start, |place, _| previous_place(text, place))
    };
    let control = |tag: Token| {
        let has_encoded_rel = tag
            .attribute(text, b"rel")
            .is_some_and(|rel| rel.of(text).contains(&b'&'));
        let words = content_of(document, &tag)
            .filter(|content| {
                tag.name != Name::Input && !has_encoded_rel && !is_near_next(&tag, content.end)
            })
            .map(|content| words_of(text, &tag, content.of(text)));
        Control {
            start: tag.start,
            words,
        }
    };
    opening_tags(document, &CONTROLS).map(control).collect()
}

/// Where "next" stands, in any letter case.
fn places_of_next(text: &[u8]) -> Vec<usize> {
    let starts = memchr2_iter(b'x', b'X', text).filter_map(|place| place.checked_sub(2));
    starts
        .filter(|&start| {
            text.get(start..start + 4)
                .is_some_and(|word| word.eq_ignore_ascii_case(b"next"))
        })
        .collect()
}

/// A control's content, which ends at the next link, list item or cell; None if that is far off.
fn content_of(document: &Document, tag: &Token) -> Option<Span> {
    if VOID.contains(tag.name) {
        return Some(Span::empty_at(tag.end));
    }
    let limit = document.size().min(tag.end + LONGEST_INSIDE);
    let closer = document.find(Names::of(&[tag.name, Name::Li, Name::Td]), tag.end, limit)?;
    (closer.end < limit).then(|| Span::new(tag.end, closer.start))
}

fn words_of<'t>(text: &'t [u8], tag: &Token, content: &'t [u8]) -> Vec<Cow<'t, [u8]>> {
    let mut words = vec![text_of(content)];
    words.extend(captions_of(text, tag));
    let dialect = Dialect::excerpt();
    for inner in scan(content, 0, content.len(), &dialect).filter_map(|scanned| scanned.token) {
        if inner.is_opening() {
            words.extend(captions_of(content, &inner));
        }
    }
    words
}

fn captions_of<'t>(text: &'t [u8], tag: &Token) -> impl Iterator<Item = Cow<'t, [u8]>> {
    let is_caption = |name: &[u8]| {
        CAPTIONS
            .iter()
            .any(|caption| name.eq_ignore_ascii_case(caption))
    };
    let captions = tag
        .attributes(text)
        .filter(move |attribute| is_caption(attribute.name.of(text)));
    captions.map(|attribute| collapse(decode_attribute(attribute.value.of(text))))
}
