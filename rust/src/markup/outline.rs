//! Follows which elements of an HTML page are open, to say where one without a clear end tag ends.
//!
//! This reads every tag from the top of the page, so only a sloppy element asks for it. The reading
//! stops as soon as that element has ended, and goes on from there for the next lookup.

use super::endings::{Ending, Endings};
use super::implied::{item_named, TABLE_PARTS};
use super::index::{Numbered, Tags};
use super::names::{names, BLOCK, HEADINGS, INLINE, TEXT_ONLY, VOID};
use super::namesakes::Namesakes;
use super::{Name, Span};

const FOREIGN: &[Name] = &[Name::Svg, Name::Math];
/// Inside these parts of an SVG picture or a formula, HTML's rules hold again.
const HTML_IN_FOREIGN: &[Name] = &[Name::Foreignobject, Name::Desc, Name::Mtext];
/// A tag inside one of these ends nothing outside it.
const WALLS: &[Name] = &[
    Name::Table,
    Name::Td,
    Name::Th,
    Name::Caption,
    Name::Template,
];
const EACH_HEADING: &[Name] = &[Name::H1, Name::H2, Name::H3, Name::H4, Name::H5, Name::H6];

/// Where an open element is in the stack. None, which is less than any depth, stands for no element.
type Depth = Option<u32>;

struct Open {
    /// The number of its opening tag.
    number: u32,
    /// The number of its name.
    name: u32,
    /// The next open element of its name, going outwards.
    outer_namesake: Depth,
}

/// The stack of open elements, kept as a browser would keep it.
#[derive(Default)]
pub(super) struct Outline {
    pub namesakes: Namesakes,
    /// How many tags have been read.
    read: usize,
    stack: Vec<Open>,
    /// By the number of a name, its innermost open element.
    depths: Vec<Depth>,
    /// An element that its slash closes ends at its own opening tag.
    ends: Endings,
}

impl Outline {
    /// The element's end tag, or an empty span where something else ends it; None if nothing does.
    pub fn end(&mut self, tags: &mut Tags, opening: usize) -> Option<Span> {
        while self.ends.get(opening).is_none() && self.read_tag(tags) {}
        self.ends
            .get(opening)
            .filter(|&ending| ending != Ending::At(opening))?
            .span(tags)
    }

    /// Whether a tag is its whole element. `<a/>` is in XML, but in HTML its text follows.
    #[inline]
    pub fn is_empty(&mut self, tags: &mut Tags, Numbered { number, tag }: Numbered) -> bool {
        tag.has_slash
            && tag.is_opening()
            && (VOID.contains(tag.name) || tags.is_xml() || self.is_self_closed(tags, number))
    }

    /// Whether the slash of a tag such as `<div/>` ends its element.
    fn is_self_closed(&mut self, tags: &mut Tags, opening: usize) -> bool {
        while self.read <= opening && self.read_tag(tags) {}
        self.ends.get(opening) == Some(Ending::At(opening))
    }

    /// Read one more tag; false at the end of the page.
    fn read_tag(&mut self, tags: &mut Tags) -> bool {
        let number = self.read;
        let Some(tag) = tags.get(number) else {
            return false;
        };
        self.read += 1;
        if tag.is_xml_only(tags.text) {
            return true;
        }
        let name = self.namesakes.numbers.of(tags.text, &tag);
        if name >= self.depths.len() {
            self.depths.resize(Name::COUNT.max(name + 1), None);
        }
        if tag.is_opening() {
            self.meet_opening_tag(tags, Numbered { number, tag }, name);
        } else if !VOID.contains(tag.name) {
            self.meet_end_tag(Numbered { number, tag }, name);
        }
        true
    }

    fn meet_opening_tag(&mut self, tags: &mut Tags, opening: Numbered, name: usize) {
        let Numbered { number, tag } = opening;
        self.end_what_gives_way_to(tags, tag.name, number);
        if VOID.contains(tag.name) {
            return;
        }
        if tag.has_slash && self.slash_closes(tags, opening, name) {
            self.ends.set(number, Ending::At(number));
            return;
        }
        let outer_namesake = self.depths[name].replace(self.stack.len() as u32);
        self.stack.push(Open {
            number: number as u32,
            name: name as u32,
            outer_namesake,
        });
    }

    /// End the open elements that an opening tag of this name ends, as `<li>` ends the last item.
    fn end_what_gives_way_to(&mut self, tags: &mut Tags, name: Name, at: usize) {
        if let Some(item) = item_named(name) {
            let container = self.innermost(item.family.containers);
            for &other in item.family.levels[usize::from(item.level) - 1..]
                .iter()
                .copied()
                .flatten()
            {
                let depth = self.innermost(&[other]);
                if depth > container {
                    self.end_from(depth, at);
                }
            }
        }
        if BLOCK.contains(name)
            && self.innermost(&[Name::P]).is_some()
            && !self.is_wrapped(tags, name)
        {
            self.end_within_walls(Name::P, at);
        }
        if name == Name::A {
            self.end_within_walls(Name::A, at);
        } else if name == Name::Body {
            self.end_within_walls(Name::Head, at);
        } else if HEADINGS.contains(name) {
            let heading = self.innermost(EACH_HEADING);
            self.end_from(
                heading.filter(|&depth| depth as usize + 1 == self.stack.len()),
                at,
            );
        }
    }

    /// Whether a block stays in its paragraph, as the list is meant to in `<p><font><ul>…</font>`.
    fn is_wrapped(&mut self, tags: &mut Tags, name: Name) -> bool {
        let first_inside = self
            .innermost(&[Name::P])
            .and_then(|depth| self.stack.get(depth as usize + 1));
        let Some(wrapper) = first_inside.map(|open| tags.known(open.number as usize)) else {
            return false;
        };
        name != Name::P
            && INLINE.contains(wrapper.name)
            && self.namesakes.count_spare_end_tags(tags, &wrapper) >= 0
    }

    /// End the innermost element of this name, unless a cell or table that is still open lies between.
    fn meet_end_tag(&mut self, Numbered { number, tag }: Numbered, name: usize) {
        let depth = if HEADINGS.contains(tag.name) {
            self.innermost(EACH_HEADING)
        } else {
            self.depths[name]
        };
        let wall = match tag.name {
            Name::Table | Name::Template | Name::Body | Name::Html => None,
            part if TABLE_PARTS.contains(part) => self.innermost(&[Name::Table]),
            _ => self.innermost(WALLS),
        };
        if let Some(closed) = depth.filter(|_| depth >= wall) {
            let opening = self.stack[closed as usize].number;
            self.end_from(depth, number);
            self.ends.set(opening as usize, Ending::At(number));
        }
    }

    /// Whether a tag such as `<div/>` is a whole element.
    ///
    /// HTML ignores the slash. We obey it where the page has no end tag for the element.
    fn slash_closes(&mut self, tags: &mut Tags, opening: Numbered, name: usize) -> bool {
        let tag = opening.tag;
        if FOREIGN.contains(&tag.name) || self.innermost(FOREIGN) > self.innermost(HTML_IN_FOREIGN)
        {
            return true;
        }
        // These never nest: the next of their kind ends them. So the slash of <a/> or <li/> is always ignored.
        if HEADINGS.with(names![A P]).contains(tag.name) || item_named(tag.name).is_some() {
            return false;
        }
        if self.depths[name].is_some() {
            return self.namesakes.count_spare_end_tags(tags, &tag) <= 0;
        }
        match self.namesakes.next(tags, opening) {
            None => true,
            Some(following) if following.is_closing() => false,
            Some(_) => {
                TEXT_ONLY.contains(tag.name) || self.namesakes.count_spare_end_tags(tags, &tag) <= 0
            }
        }
    }

    /// The innermost open element that has one of these names.
    fn innermost(&self, names: &[Name]) -> Depth {
        names
            .iter()
            .map(|&name| self.depths[name as usize])
            .max()
            .flatten()
    }

    /// End the innermost element of this name, unless one of `WALLS` is open inside it.
    fn end_within_walls(&mut self, name: Name, at: usize) {
        let depth = self.innermost(&[name]);
        if depth.is_some() && depth > self.innermost(WALLS) {
            self.end_from(depth, at);
        }
    }

    /// End the element at this depth, and all that are open inside it, before the tag numbered `at`.
    fn end_from(&mut self, depth: Depth, at: usize) {
        let Some(depth) = depth else {
            return;
        };
        for open in self.stack.drain(depth as usize..).rev() {
            self.depths[open.name as usize] = open.outer_namesake;
            self.ends.set(open.number as usize, Ending::Before(at));
        }
    }
}
