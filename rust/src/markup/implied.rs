//! The ends of elements whose end tag HTML lets a page leave out.

use super::endings::{Ending, Endings};
use super::index::{Numbered, Tags};
use super::names::{names, BLOCK, INLINE, ITEMS};
use super::outline::Outline;
use super::{Name, Names};

/// Items that end one another: an opening tag ends the open items of its level and deeper.
pub(super) struct Family {
    /// The items of each level, the outermost first: a row is in the second and its cells in the third.
    pub levels: &'static [&'static [Name]],
    /// Items inside one of these belong to it, and end no item outside it.
    pub containers: &'static [Name],
    /// An item that has no end tag ends with the one of these that is around it.
    parents: Names,
}

const PARENTS: Names = BLOCK.without(names![P Hr]);
const LIST: Family = Family {
    levels: &[&[Name::Li]],
    containers: &[Name::Ul, Name::Ol, Name::Menu, Name::Dir, Name::Table],
    parents: PARENTS,
};
const DEFINITIONS: Family = Family {
    levels: &[&[Name::Dt, Name::Dd]],
    containers: &[Name::Dl, Name::Table],
    parents: PARENTS,
};
const OPTIONS: Family = Family {
    levels: &[&[Name::Optgroup], &[Name::Option]],
    containers: &[Name::Select, Name::Datalist],
    parents: PARENTS,
};
const RUBY: Family = Family {
    levels: &[&[Name::Rb, Name::Rt, Name::Rp]],
    containers: &[Name::Ruby],
    parents: PARENTS,
};
const TABLE: Family = Family {
    levels: &[
        &[Name::Thead, Name::Tbody, Name::Tfoot],
        &[Name::Tr],
        &[Name::Td, Name::Th, Name::Caption, Name::Colgroup],
    ],
    containers: &[Name::Table],
    parents: names![Body Html],
};
const FAMILIES: [&Family; 5] = [&LIST, &DEFINITIONS, &OPTIONS, &RUBY, &TABLE];

pub(super) const TABLE_PARTS: Names = TABLE.items_to(TABLE.levels.len());

/// The containers of all families.
pub(super) fn containers() -> impl Iterator<Item = Name> {
    FAMILIES
        .iter()
        .flat_map(|family| family.containers)
        .copied()
}

impl Family {
    /// The items of this level and those outside it.
    const fn items_to(&self, mut level: usize) -> Names {
        let mut items = names![];
        while level > 0 {
            level -= 1;
            items = items.with(Names::of(self.levels[level]));
        }
        items
    }
}

/// What is known of an item by its name.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub family: &'static Family,
    /// From 1 for the outermost.
    pub level: u8,
    /// The tags that can end it, or nest another in it.
    rivals: Names,
}

static ITEMS_BY_NAME: [Option<Item>; Name::COUNT] = {
    let mut items = [None; Name::COUNT];
    let mut families = FAMILIES.as_slice();
    while let [family, others @ ..] = families {
        let mut level = 1;
        while level <= family.levels.len() {
            let rivals = family.items_to(level).with(Names::of(family.containers));
            let mut names = family.levels[level - 1];
            while let [name, rest @ ..] = names {
                items[*name as usize] = Some(Item {
                    family,
                    level: level as u8,
                    rivals,
                });
                names = rest;
            }
            level += 1;
        }
        families = others;
    }
    items
};

/// The item of this name, if it is the name of one.
pub(super) fn item_named(name: Name) -> Option<&'static Item> {
    ITEMS_BY_NAME[name as usize].as_ref()
}

/// The tags, besides its own, that put in doubt whether an element ends at the next end tag of its name.
pub(super) fn rivals_of(name: Name) -> Names {
    match item_named(name) {
        Some(item) => item.rivals,
        None if INLINE.contains(name) => ITEMS,
        None => names![],
    }
}

/// An item or a container that has not ended yet. A page may have one for every tag, so it is kept small.
struct OpenItem {
    name: Name,
    /// The number of its opening tag.
    number: u32,
    /// 0 for a container.
    level: u8,
    /// Where its own counts begin in `OpenItems::blocks`.
    first_block: u32,
    /// The tag at which its parent ended. That is its own end too, unless its end tag still comes.
    end_of_parent: Option<u32>,
}

/// The stack of open items and containers, outermost first.
#[derive(Default)]
struct OpenItems {
    items: Vec<OpenItem>,
    /// For one item after another, how many blocks of each name are open inside it.
    blocks: Vec<(Name, u32)>,
}

impl OpenItems {
    fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    fn push(&mut self, opening: Numbered, level: u8) {
        self.items.push(OpenItem {
            name: opening.tag.name,
            number: opening.number as u32,
            level,
            first_block: self.blocks.len() as u32,
            end_of_parent: None,
        });
    }

    fn pop(&mut self) -> Option<OpenItem> {
        let innermost = self.items.pop()?;
        self.blocks.truncate(innermost.first_block as usize);
        Some(innermost)
    }

    fn pop_if(&mut self, is_wanted: impl Fn(&OpenItem) -> bool) -> Option<OpenItem> {
        self.items.last().filter(|&open| is_wanted(open))?;
        self.pop()
    }

    /// Take note of a tag with a parent's name: it is a block inside the innermost item, or ends its parent.
    fn meet_parent_tag(&mut self, Numbered { number, tag }: Numbered, is_empty: bool) {
        let Some(innermost) = self.items.last_mut() else {
            return;
        };
        let count = self.blocks[innermost.first_block as usize..]
            .iter_mut()
            .find(|(name, _)| *name == tag.name)
            .map(|(_, count)| count);
        if tag.is_opening() && !TABLE_PARTS.contains(tag.name) {
            match count {
                Some(count) => *count += u32::from(!is_empty),
                None => self.blocks.push((tag.name, u32::from(!is_empty))),
            }
        } else if let Some(count) = count.filter(|count| **count > 0) {
            *count -= 1;
        } else {
            innermost.end_of_parent.get_or_insert(number as u32);
        }
    }
}

/// The ends of the items that have been looked up, and of those inside them.
#[derive(Default)]
pub(super) struct ImpliedEnds {
    ends: Endings,
    /// An item that ends with its parent stays open for longer, in case its end tag comes. This says
    /// how long, so that an outer item ends in the same place whichever was looked up first.
    open_until: Endings,
}

impl ImpliedEnds {
    /// Where the item ends that `opening` starts.
    pub fn end(
        &mut self,
        tags: &mut Tags,
        outline: &mut Outline,
        opening: Numbered,
        item: &Item,
    ) -> Ending {
        if self.ends.get(opening.number).is_none() {
            self.find(tags, outline, opening, item);
        }
        self.ends.get(opening.number).unwrap_or(Ending::Never)
    }

    /// Record where this item ends, and where the items inside it do.
    fn find(&mut self, tags: &mut Tags, outline: &mut Outline, opening: Numbered, item: &Item) {
        let family = item.family;
        let items = family.items_to(family.levels.len());
        let containers = Names::of(family.containers);
        let bearing = items.with(containers).with(family.parents);
        let mut stack = OpenItems::default();
        stack.push(opening, item.level);
        let mut following = Some(opening.number + 1);
        while !stack.is_empty() {
            let Some(found) = following.and_then(|from| tags.next(bearing, from)) else {
                break;
            };
            let Numbered { number, tag } = found;
            following = Some(number + 1);
            match item_named(tag.name).filter(|_| items.contains(tag.name)) {
                Some(met) if tag.is_closing() => {
                    self.end_items(&mut stack, met.level + 1, number);
                    if let Some(open) = stack.pop_if(|open| open.name == tag.name) {
                        self.ends.set(open.number as usize, Ending::At(number));
                    }
                }
                Some(met) => {
                    self.end_items(&mut stack, met.level, number);
                    if stack.is_empty() {
                        break;
                    } else if let Some(known) = self.ends.get(number) {
                        following = self.open_until.get(number).unwrap_or(known).following();
                    } else if !outline.is_empty(tags, found) {
                        stack.push(found, met.level);
                    }
                }
                None if !containers.contains(tag.name) => {
                    stack.meet_parent_tag(found, outline.is_empty(tags, found));
                }
                None if tag.is_closing() => {
                    self.end_items(&mut stack, 1, number);
                    stack.pop();
                }
                None if outline.is_empty(tags, found) => {}
                None => stack.push(found, 0),
            }
        }
        for open in stack.items.iter().filter(|open| open.level > 0) {
            self.end_without_end_tag(open, Ending::Never);
        }
    }

    /// End the innermost open items of this level or deeper, before the tag numbered `at`.
    fn end_items(&mut self, stack: &mut OpenItems, from_level: u8, at: usize) {
        while let Some(open) = stack.pop_if(|open| open.level >= from_level) {
            self.end_without_end_tag(&open, Ending::Before(at));
        }
    }

    fn end_without_end_tag(&mut self, open: &OpenItem, at_the_latest: Ending) {
        let number = open.number as usize;
        if let Some(end_of_parent) = open.end_of_parent {
            self.open_until.set(number, at_the_latest);
            self.ends
                .set(number, Ending::Before(end_of_parent as usize));
        } else {
            self.ends.set(number, at_the_latest);
        }
    }
}
