//! Cuts a stretch out of a page, and reads its text.

use std::borrow::Cow;

use crate::markup::entities::{decode_attribute, decode_entities};
use crate::markup::spaces::collapse;
use crate::markup::text::written_text;
use crate::matches::{Hole, Reading};

/// The text between two places, with white space collapsed.
pub fn text_at<'t>(
    page: &'t [u8],
    reading: Reading,
    start: usize,
    end: usize,
    holes: &[Hole],
) -> Cow<'t, [u8]> {
    collapse(written_at(page, reading, start, end, holes))
}

/// The text between two places, with white space as it is written.
pub fn written_at<'t>(
    page: &'t [u8],
    reading: Reading,
    start: usize,
    end: usize,
    holes: &[Hole],
) -> Cow<'t, [u8]> {
    let markup = markup_at(page, start, end, holes);
    match reading {
        Reading::Markup => written_text(markup),
        Reading::Script => markup,
        Reading::Title => decode_entities(markup),
        Reading::Attribute => decode_attribute(markup),
    }
}

/// The page between two places, without the holes, which are in page order.
pub fn markup_at<'t>(page: &'t [u8], start: usize, end: usize, holes: &[Hole]) -> Cow<'t, [u8]> {
    if holes.is_empty() {
        return Cow::Borrowed(&page[start.min(end)..end]);
    }
    let mut markup = Vec::new();
    let (mut place, mut follows_block) = (start, false);
    let end_as_hole = Hole {
        start: end,
        end,
        is_block: false,
    };
    for hole in holes.iter().chain([&end_as_hole]) {
        if place < hole.start {
            if follows_block {
                markup.push(b' ');
            }
            markup.extend_from_slice(&page[place..hole.start]);
        }
        if hole.end >= place {
            (place, follows_block) = (hole.end, hole.is_block);
        }
    }
    Cow::Owned(markup)
}
