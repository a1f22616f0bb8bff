//! Quick looks through a whole page, which tell Python the few tags that are worth reading.
//!
//! Nothing is decided here. Each function may name a tag too many, but never one too few, so Python
//! gives the same results with it as without it.

pub mod data;
pub mod links;
pub mod paging;

use crate::markup::{Document, Name, Names, Token};

/// The real opening tags of these names, in page order.
fn opening_tags<'d>(document: &'d Document, names: &[Name]) -> impl Iterator<Item = Token> + 'd {
    let (names, mut start) = (Names::of(names), 0);
    let tags = std::iter::from_fn(move || {
        let tag = document.find(names, start, document.size())?;
        start = tag.end;
        Some(tag)
    });
    tags.filter(Token::is_opening)
}
