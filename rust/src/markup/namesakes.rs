//! The tags of a page sorted by name, for the questions that sloppy markup raises.
//!
//! A page may have any number of names, so one pass serves them all.

use std::collections::HashMap;

use super::index::{Numbered, Tags};
use super::{Name, Names, TagName, Token};

/// A number for each name of a page. A known name has its own; the others are numbered as they are met.
#[derive(Default)]
pub(super) struct NameNumbers(HashMap<TagName, usize>);

impl NameNumbers {
    #[inline]
    pub fn of(&mut self, text: &[u8], tag: &Token) -> usize {
        if tag.name != Name::Other {
            return tag.name as usize;
        }
        let next = Name::COUNT + self.0.len();
        *self.0.entry(TagName::of(text, tag)).or_insert(next)
    }
}

/// The numbers of the tags of one name, in page order.
#[derive(Default)]
struct OfOneName {
    all: Vec<u32>,
    end_tags: Vec<u32>,
    /// How many more end tags there are than opening tags without a slash.
    spare_end_tags: isize,
}

/// The tags of each name, as far as they have been sorted.
#[derive(Default)]
pub(super) struct Namesakes {
    pub numbers: NameNumbers,
    by_name: Vec<OfOneName>,
    /// How many tags have been sorted.
    sorted: usize,
}

impl Namesakes {
    /// The tags that have the name of `tag`. It sorts until `is_enough`, given them and how many tags
    /// have been sorted, says so or the page ends.
    fn of(
        &mut self,
        tags: &mut Tags,
        tag: &Token,
        is_enough: impl Fn(&OfOneName, usize) -> bool,
    ) -> &OfOneName {
        let name = self.place_for(tags.text, tag);
        while !is_enough(&self.by_name[name], self.sorted) {
            let Some(Numbered { number, tag }) = tags.next(Names::ALL, self.sorted) else {
                break;
            };
            self.sorted += 1;
            let place = self.place_for(tags.text, &tag);
            let namesakes = &mut self.by_name[place];
            namesakes.all.push(number as u32);
            if tag.is_closing() {
                namesakes.end_tags.push(number as u32);
                namesakes.spare_end_tags += 1;
            } else if !tag.has_slash {
                namesakes.spare_end_tags -= 1;
            }
        }
        &self.by_name[name]
    }

    fn place_for(&mut self, text: &[u8], tag: &Token) -> usize {
        let name = self.numbers.of(text, tag);
        if name >= self.by_name.len() {
            self.by_name.resize_with(name + 1, OfOneName::default);
        }
        name
    }

    /// How many more end tags with the name of `tag` the page has than opening tags without a slash.
    pub fn count_spare_end_tags(&mut self, tags: &mut Tags, tag: &Token) -> isize {
        self.of(tags, tag, |_, _| false).spare_end_tags
    }

    /// The numbers below `limit` of the tags that have the name of `tag`.
    pub fn before(&mut self, tags: &mut Tags, tag: &Token, limit: usize) -> &[u32] {
        let all = &self.of(tags, tag, |_, sorted| sorted >= limit).all;
        &all[..all.partition_point(|&number| (number as usize) < limit)]
    }

    /// The next tag that has the name of this one.
    pub fn next(&mut self, tags: &mut Tags, after: Numbered) -> Option<Token> {
        self.next_in(tags, after, |namesakes| &namesakes.all)
    }

    /// The next end tag that has the name of this tag, whichever element it closes.
    pub fn next_end_tag(&mut self, tags: &mut Tags, after: Numbered) -> Option<Token> {
        self.next_in(tags, after, |namesakes| &namesakes.end_tags)
    }

    fn next_in(
        &mut self,
        tags: &mut Tags,
        after: Numbered,
        list: fn(&OfOneName) -> &[u32],
    ) -> Option<Token> {
        let is_later = |&number: &u32| number as usize > after.number;
        let numbers = list(self.of(tags, &after.tag, |namesakes, _| {
            list(namesakes).last().is_some_and(is_later)
        }));
        let next = numbers.get(numbers.partition_point(|number| !is_later(number)))?;
        Some(tags.known(*next as usize))
    }
}
