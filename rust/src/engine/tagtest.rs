//! Tests whether a tag of the page fits a tag of the template.

use super::pattern::TextPattern;
use crate::markup::entities::decode_attribute;
use crate::markup::spaces::words;
use crate::markup::{Document, Span, TagFinder, Token};
use crate::program::{AttributeSpec, PartSpec, TagSpec};

/// Nobody disguises the values of these attributes, or of those that start with "data-".
const NAMING_ATTRIBUTES: [&str; 10] = [
    "class", "id", "name", "property", "itemprop", "itemtype", "type", "role", "rel", "for",
];
const SHORTEST_NEEDLE: usize = 4;

/// What the value of an attribute must be like.
enum Wanted {
    /// It must have all the words of this text, in any order.
    Words {
        text: Vec<u8>,
        words: Vec<Vec<u8>>,
    },
    Pattern(Box<TextPattern>),
}

/// Tests the value of one attribute.
struct AttributeTest {
    name: Vec<u8>,
    wanted: Wanted,
}

impl AttributeTest {
    fn new(attribute: &AttributeSpec) -> Self {
        let wanted = if attribute
            .parts
            .iter()
            .all(|part| matches!(part, PartSpec::Literal(_)))
        {
            let text: Vec<u8> = literal_parts(attribute).flatten().copied().collect();
            Wanted::Words {
                words: words(&text).map(<[u8]>::to_vec).collect(),
                text,
            }
        } else {
            Wanted::Pattern(Box::new(TextPattern::of_attribute(attribute)))
        };
        Self {
            name: attribute.name.clone(),
            wanted,
        }
    }

    fn fits(&self, page: &[u8], value: Span) -> bool {
        match &self.wanted {
            Wanted::Words {
                text,
                words: wanted,
            } => {
                let value = decode_attribute(value.of(page));
                // Most values that fit are just as the template has them.
                *value == **text
                    || wanted
                        .iter()
                        .all(|wanted| words(&value).any(|word| word == wanted))
            }
            Wanted::Pattern(pattern) => pattern.fits_value(page, value.start, value.end),
        }
    }

    /// Whether every value that fits has this as a whole word.
    fn needs_word(&self, word: &[u8]) -> bool {
        is_naming(&self.name)
            && matches!(&self.wanted, Wanted::Words { words, .. } if words.iter().any(|each| each == word))
    }
}

/// An attribute's value in the page, and the pattern with captures that it fits.
pub struct Value<'p> {
    pub pattern: &'p TextPattern,
    pub start: usize,
    pub end: usize,
}

/// Finds the tags that fit.
pub struct TagTest {
    pub finder: TagFinder,
    tests: Vec<AttributeTest>,
}

impl TagTest {
    pub fn new(tag: &TagSpec) -> Self {
        let tests: Vec<_> = tag.attributes.iter().map(AttributeTest::new).collect();
        let needle = needle_of(tag);
        let is_word = tests.iter().any(|test| test.needs_word(needle));
        Self {
            finder: TagFinder::new(&tag.name, tag.closing, needle, is_word),
            tests,
        }
    }

    /// The first real tag between two places that fits.
    pub fn find(&self, document: &Document, start: usize, end: usize) -> Option<Token> {
        let page = document.text();
        self.finder
            .find(document, start, end, |tag| self.fits(page, tag))
    }

    /// Whether a tag's attributes fit. Its name is not looked at.
    pub fn fits(&self, page: &[u8], tag: &Token) -> bool {
        self.tests.iter().all(|test| {
            tag.attribute(page, &test.name)
                .is_some_and(|value| test.fits(page, value))
        })
    }

    /// The values that captures take from a tag that fits, in the template's order.
    pub fn values<'p, 't>(
        &'p self,
        page: &'t [u8],
        tag: &Token,
    ) -> impl Iterator<Item = Value<'p>> + use<'p, 't> {
        let tag = *tag;
        self.tests
            .iter()
            .filter_map(move |test| match &test.wanted {
                Wanted::Pattern(pattern) if pattern.has_captures => {
                    let Span { start, end } = tag.attribute(page, &test.name)?;
                    Some(Value {
                        pattern,
                        start,
                        end,
                    })
                }
                _ => None,
            })
    }
}

fn literal_parts(attribute: &AttributeSpec) -> impl Iterator<Item = &[u8]> {
    attribute.parts.iter().filter_map(|part| match part {
        PartSpec::Literal(text) => Some(text.as_slice()),
        PartSpec::Gap(_) => None,
    })
}

fn is_naming(name: &[u8]) -> bool {
    name.starts_with(b"data-")
        || NAMING_ATTRIBUTES
            .iter()
            .any(|naming| naming.as_bytes() == name)
}

/// Text that every fitting tag holds as written, or nothing. The longest is the likeliest to be rare.
fn needle_of(tag: &TagSpec) -> &[u8] {
    // Escapers leave these characters alone.
    let is_never_escaped = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let mut longest: &[u8] = &[];
    for attribute in tag
        .attributes
        .iter()
        .filter(|attribute| is_naming(&attribute.name))
    {
        for needle in
            literal_parts(attribute).flat_map(|text| text.split(|byte| !is_never_escaped(byte)))
        {
            if needle.len() > longest.len() && needle.len() >= SHORTEST_NEEDLE {
                longest = needle;
            }
        }
    }
    longest
}
