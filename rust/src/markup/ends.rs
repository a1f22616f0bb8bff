//! Where an element ends.

use std::cell::RefCell;
use std::collections::HashMap;

use super::endings::{Ending, Endings};
use super::implied::{containers, item_named, rivals_of, ImpliedEnds};
use super::index::{Numbered, Tags};
use super::names::{names, BLOCK, INLINE, VOID};
use super::outline::Outline;
use super::{scan, Document, Name, Names, Span, TagName, Token};

/// The end of an element that has fewer tags than this is found again each time, and not stored.
const WORTH_REMEMBERING: usize = 16;

/// The ends of a document's elements.
///
/// An end is the span of the end tag; it is empty where the page left that tag out.
#[derive(Clone, Copy)]
pub struct Elements<'d> {
    document: &'d Document,
    findings: &'d RefCell<Findings>,
}

impl<'d> Elements<'d> {
    pub(super) fn new(document: &'d Document, findings: &'d RefCell<Findings>) -> Elements<'d> {
        Elements { document, findings }
    }

    /// The end of the element that the real tag `opening` starts, inside a parent that ends at `limit`.
    ///
    /// None if it has no end, as on a truncated page.
    pub fn end(self, opening: &Token, limit: usize) -> Option<Span> {
        let mut tags = self.document.tags();
        let opening = Numbered {
            number: tags.number_at(opening.start),
            tag: *opening,
        };
        self.findings.borrow_mut().end(&mut tags, opening, limit)
    }

    /// Whether a tag is its whole element. `<a/>` is in XML, but in HTML its text follows.
    pub fn is_empty(self, tag: &Token) -> bool {
        if !tag.has_slash {
            return false;
        }
        let mut tags = self.document.tags();
        let number = tags.number_at(tag.start);
        self.findings
            .borrow_mut()
            .outline
            .is_empty(&mut tags, Numbered { number, tag: *tag })
    }

    /// Where the element around `start` ends, or sooner an opening tag that `stops` accepts.
    pub fn end_of_text(
        self,
        start: usize,
        limit: usize,
        mut stops: impl FnMut(&Token) -> bool,
    ) -> usize {
        let text = self.document.text();
        let mut opened: HashMap<TagName, usize> = HashMap::new();
        let tokens =
            scan(text, start, limit, self.document.dialect()).filter_map(|scanned| scanned.token);
        for tag in tokens.filter(Token::is_tag) {
            let (name, is_void) = (TagName::of(text, &tag), VOID.contains(tag.name));
            if tag.is_opening() {
                if stops(&tag) || self.implies_end(&tag, start, &opened) {
                    return tag.start;
                }
                if !is_void && !self.is_empty(&tag) {
                    *opened.entry(name).or_default() += 1;
                }
            } else if let Some(count) = opened.get_mut(&name).filter(|count| **count > 0) {
                *count -= 1;
            } else if BLOCK.contains(tag.name)
                || (!is_void && self.last_open(&tag, start).is_some())
            {
                return tag.start;
            }
        }
        limit
    }

    /// Whether an opening tag ends the item or paragraph around `start`.
    ///
    /// `opened` counts the elements that were opened since `start` and are still open.
    fn implies_end(self, opening: &Token, start: usize, opened: &HashMap<TagName, usize>) -> bool {
        let is_open = |name: Name| opened.get(&name.into()).is_some_and(|&count| count > 0);
        if item_named(opening.name).is_some() && !containers().any(is_open) {
            return true;
        }
        if !BLOCK.contains(opening.name) {
            return false;
        }
        let Some(paragraph) = self.last_open(
            &Token {
                name: Name::P,
                ..*opening
            },
            start,
        ) else {
            return false;
        };
        let mut tags = self.document.tags();
        let ending = self.findings.borrow_mut().own_end(&mut tags, paragraph);
        ending
            .span(&tags)
            .is_some_and(|end| end.start == opening.start)
    }

    fn last_open(self, namesake: &Token, at: usize) -> Option<Numbered> {
        self.findings
            .borrow_mut()
            .last_open(&mut self.document.tags(), namesake, at)
    }
}

/// What has been found out about a document's elements so far.
#[derive(Default)]
pub(super) struct Findings {
    /// What `own_end` has found.
    ends: Endings,
    implied: ImpliedEnds,
    outline: Outline,
    /// For each name, how many such elements are open after each of its tags.
    nestings: HashMap<TagName, Vec<u32>>,
    /// The stack of `count_to_end`, kept to save allocating it.
    unclosed: Vec<usize>,
}

impl Findings {
    fn end(&mut self, tags: &mut Tags, opening: Numbered, limit: usize) -> Option<Span> {
        let no_content = Span::empty_at(opening.tag.end);
        if self.outline.is_empty(tags, opening) {
            return Some(no_content);
        }
        let own = self
            .own_end(tags, opening)
            .span(tags)
            .filter(|end| end.end <= limit);
        own.or_else(|| self.end_without_end_tag(tags, opening, limit))
            .or(opening.tag.has_slash.then_some(no_content))
    }

    /// The end of an element that has no end tag of its own before `limit`.
    fn end_without_end_tag(
        &mut self,
        tags: &mut Tags,
        opening: Numbered,
        limit: usize,
    ) -> Option<Span> {
        let name = opening.tag.name;
        let end_of_parent = (limit < tags.text.len()).then_some(Span::empty_at(limit));
        if VOID.contains(name) {
            return Some(Span::empty_at(opening.tag.end));
        }
        if item_named(name).is_some() {
            return end_of_parent;
        }
        if name == Name::P {
            return next_block(tags, opening, limit)
                .span(tags)
                .or(end_of_parent);
        }
        let first = self
            .outline
            .namesakes
            .next_end_tag(tags, opening)
            .map(|tag| tag.span());
        let first = first.filter(|end| end.end <= limit);
        if tags.is_xml() {
            return first;
        }
        match self
            .outline
            .end(tags, opening.number)
            .filter(|end| end.end <= limit)
        {
            Some(implied) if INLINE.contains(name) => Some(implied),
            Some(implied) => Some(first.map_or(implied, |first| first.min(implied))),
            None if matches!(name, Name::Html | Name::Body) => {
                first.or(Some(Span::empty_at(limit)))
            }
            None if INLINE.contains(name) => first.or(end_of_parent),
            None => first,
        }
    }

    /// Where an element ends by its own rules, whatever its parent does.
    fn own_end(&mut self, tags: &mut Tags, opening: Numbered) -> Ending {
        if let Some(known) = self.ends.get(opening.number) {
            return known;
        }
        let name = TagName::of(tags.text, &opening.tag);
        let (known, number) = (name.known(), opening.number);
        let (item, rivals) = (item_named(known), rivals_of(known));
        let first = tags.next_named(&name, rivals, number + 1);
        let may_lack_end_tag = item.is_some() || known == Name::P;
        // The usual case: the first tag that could matter is the element's end tag.
        if let Some(own) = first.filter(|first| first.tag.is_closing() && first.tag.name == known) {
            if own.number - number < WORTH_REMEMBERING {
                return Ending::At(own.number);
            }
            self.ends.set(number, Ending::At(own.number));
        } else if VOID.contains(known) || (first.is_none() && !may_lack_end_tag) {
            self.ends.set(number, Ending::Never);
        } else if tags.is_xml() && (!may_lack_end_tag || self.is_balanced(tags, &opening.tag)) {
            self.count_to_end(tags, &name, names![], number);
        } else if let Some(item) = item {
            let ending = self.implied.end(tags, &mut self.outline, opening, item);
            self.ends.set(number, ending);
        } else if known == Name::P {
            self.ends.set(number, next_block(tags, opening, usize::MAX));
        } else {
            self.count_to_end(tags, &name, rivals, number);
        }
        self.ends.get(number).unwrap_or(Ending::Never)
    }

    /// Whether the page closes every element of this tag's name. A feed may quote HTML that does not.
    fn is_balanced(&mut self, tags: &mut Tags, tag: &Token) -> bool {
        self.outline.namesakes.count_spare_end_tags(tags, tag) == 0
    }

    /// Record the end of this element, and of those of its name inside it.
    ///
    /// A rival of another name stops the count, and leaves the open elements without an end.
    fn count_to_end(&mut self, tags: &mut Tags, name: &TagName, rivals: Names, opening: usize) {
        self.unclosed.push(opening);
        let mut following = Some(opening + 1);
        while let Some(&innermost) = self.unclosed.last() {
            let found = following.and_then(|from| tags.next_named(name, rivals, from));
            let Some(found) = found.filter(|found| found.tag.name == name.known()) else {
                break;
            };
            following = Some(found.number + 1);
            if found.tag.is_closing() {
                self.ends.set(innermost, Ending::At(found.number));
                self.unclosed.pop();
            } else if let Some(known) = self.ends.get(found.number) {
                following = known.following();
            } else if !self.outline.is_empty(tags, found) {
                self.unclosed.push(found.number);
            }
        }
        for number in self.unclosed.drain(..) {
            self.ends.set(number, Ending::Never);
        }
    }

    /// The last tag before `at` that has the name of `namesake`, if such an element is open there.
    fn last_open(&mut self, tags: &mut Tags, namesake: &Token, at: usize) -> Option<Numbered> {
        let depths = self
            .nestings
            .entry(TagName::of(tags.text, namesake))
            .or_default();
        let following = tags.number_at(at);
        let count = self
            .outline
            .namesakes
            .before(tags, namesake, following)
            .len();
        while depths.len() < count {
            let number =
                self.outline.namesakes.before(tags, namesake, following)[depths.len()] as usize;
            let tag = tags.known(number);
            // Paragraphs do not nest, so any tag of theirs ends the open one.
            let depth = depths
                .last()
                .copied()
                .filter(|_| tag.name != Name::P)
                .unwrap_or(0);
            depths.push(if tag.is_closing() {
                depth.saturating_sub(1)
            } else {
                depth + u32::from(!self.outline.is_empty(tags, Numbered { number, tag }))
            });
        }
        let number = *self
            .outline
            .namesakes
            .before(tags, namesake, following)
            .last()? as usize;
        (depths[count - 1] > 0).then(|| Numbered {
            number,
            tag: tags.known(number),
        })
    }
}

/// Just before the next block tag, which is where an unclosed paragraph ends.
fn next_block(tags: &mut Tags, paragraph: Numbered, limit: usize) -> Ending {
    tags.find(BLOCK, paragraph.number + 1, limit)
        .map_or(Ending::Never, |block| Ending::Before(block.number))
}
