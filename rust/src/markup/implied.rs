//! The ends of elements whose end tag HTML lets a page leave out.

use super::endings::{Ending, Endings};
use super::index::{Numbered, Tags};
use super::names::{names, BLOCK, INLINE, ITEMS};
use super::outline::Outline;
use super::{Name, Names, Token};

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

/// An item or a container that has not ended yet.
struct OpenItem {
    name: Name,
    /// The number of its opening tag.
    number: usize,
    /// 0 for a container.
    level: u8,
    /// How many blocks of each name are open inside it.
    blocks: Vec<(Name, u32)>,
    /// The tag at which its parent ended. That is its own end too, unless its end tag still comes.
    end_of_parent: Option<usize>,
}

impl OpenItem {
    fn new(opening: Numbered, level: u8) -> OpenItem {
        OpenItem {
            name: opening.tag.name,
            number: opening.number,
            level,
            blocks: Vec::new(),
            end_of_parent: None,
        }
    }

    /// Take note of a tag with a parent's name: it is a block inside the item, or ends the item's parent.
    fn meet_parent_tag(&mut self, tag: &Token, number: usize, is_empty: bool) {
        let count = self
            .blocks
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
            self.end_of_parent.get_or_insert(number);
        }
    }
}

fn pop_if(stack: &mut Vec<OpenItem>, is_wanted: impl Fn(&OpenItem) -> bool) -> Option<OpenItem> {
    stack.last().filter(|&open| is_wanted(open))?;
    stack.pop()
}

/// Record in `ends` where this item ends, and where the items inside it do.
pub(super) fn find_implied_end(
    tags: &mut Tags,
    outline: &mut Outline,
    ends: &mut Endings,
    opening: Numbered,
    item: &Item,
) {
    let family = item.family;
    let (items, containers) = (
        family.items_to(family.levels.len()),
        Names::of(family.containers),
    );
    let bearing = items.with(containers).with(family.parents);
    let mut stack = vec![OpenItem::new(opening, item.level)];
    let mut following = Some(opening.number + 1);
    while !stack.is_empty() {
        let Some(found @ Numbered { number, tag }) =
            following.and_then(|from| tags.next(bearing, from))
        else {
            break;
        };
        following = Some(number + 1);
        let mut end_items = |from_level: u8| {
            while let Some(open) = pop_if(&mut stack, |open| open.level >= from_level) {
                ends.set(
                    open.number,
                    Ending::Before(open.end_of_parent.unwrap_or(number)),
                );
            }
        };
        match item_named(tag.name).filter(|_| items.contains(tag.name)) {
            Some(met) if tag.is_closing() => {
                end_items(met.level + 1);
                if let Some(open) = pop_if(&mut stack, |open| open.name == tag.name) {
                    ends.set(open.number, Ending::At(number));
                }
            }
            Some(met) => {
                end_items(met.level);
                if stack.is_empty() {
                    break;
                } else if let Some(known) = ends.get(number) {
                    following = known.following();
                } else if !outline.is_empty(tags, found) {
                    stack.push(OpenItem::new(found, met.level));
                }
            }
            None if !containers.contains(tag.name) => {
                if let Some(innermost) = stack.last_mut() {
                    innermost.meet_parent_tag(&tag, number, outline.is_empty(tags, found));
                }
            }
            None if tag.is_closing() => {
                end_items(1);
                stack.pop();
            }
            None if outline.is_empty(tags, found) => {}
            None => stack.push(OpenItem::new(found, 0)),
        }
    }
    for open in stack.iter().filter(|open| open.level > 0) {
        ends.set(
            open.number,
            open.end_of_parent.map_or(Ending::Never, Ending::Before),
        );
    }
}
