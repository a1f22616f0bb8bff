//! Makes a program ready to run. The result is the same for every page, and threads may share it.

use super::glance::FirstWord;
use super::holders::Holder;
use super::pattern::TextPattern;
use super::steps::{Column, DataRow, Expect, Seek, Step};
use super::tagtest::TagTest;
use super::under::UnderTags;
use crate::markup::Name;
use crate::program::{self as plain, RecordStart, StepIndex};

/// A `program::Program` with its patterns compiled.
pub struct LinkedProgram {
    pub(super) as_written: LinkedVariant,
    pub(super) without_tbody: Option<LinkedVariant>,
    pub(super) holders: Vec<Holder>,
    pub(super) under_tags: UnderTags,
    pub(super) by_heading: Option<Box<LinkedProgram>>,
}

impl LinkedProgram {
    pub fn new(program: &plain::Program) -> Self {
        LinkedProgram {
            as_written: LinkedVariant::new(&program.as_written),
            without_tbody: program.without_tbody.as_ref().map(LinkedVariant::new),
            holders: program.holders.iter().map(Holder::new).collect(),
            under_tags: UnderTags::new(&program.under_tags),
            by_heading: program.by_heading.as_deref().map(Self::new).map(Box::new),
        }
    }
}

/// A `program::Variant` with its patterns compiled. Its steps keep their indexes.
pub struct LinkedVariant {
    pub steps: Vec<Step>,
    pub starts: Vec<RecordStart>,
    pub whole_page: Vec<StepIndex>,
    pub page_groups: Vec<StepIndex>,
    pub opening_tags: Vec<TagTest>,
}

impl LinkedVariant {
    fn new(variant: &plain::Variant) -> Self {
        let mut first_names: Vec<&[u8]> = Vec::new();
        for start in &variant.starts {
            if let plain::Step::Seek(first) = &variant.steps[start.first] {
                first_names.push(&first.tag.name);
            }
        }
        let steps = variant.steps.iter().enumerate();
        LinkedVariant {
            steps: steps
                .map(|(index, step)| link(index, step, &first_names))
                .collect(),
            starts: variant.starts.clone(),
            whole_page: variant.whole_page.clone(),
            page_groups: variant.page_groups.clone(),
            opening_tags: variant.opening_tags.iter().map(TagTest::new).collect(),
        }
    }

    pub fn step(&self, index: StepIndex) -> &Step {
        &self.steps[index]
    }

    /// The step at an index where the program promises a `Seek`.
    pub fn seek(&self, index: StepIndex) -> &Seek {
        match &self.steps[index] {
            Step::Seek(seek) => seek,
            _ => panic!("step {index} of the program is no Seek"),
        }
    }
}

/// `first_names` are those of the tags at which a record may start.
fn link(index: StepIndex, step: &plain::Step, first_names: &[&[u8]]) -> Step {
    match step {
        plain::Step::Seek(seek) => Step::Seek(Box::new(link_seek(index, seek, first_names))),
        plain::Step::Expect(expect) => Step::Expect(Box::new(Expect {
            text: TextPattern::new(&expect.text),
            next: expect.next,
        })),
        plain::Step::DataRow(row) => Step::DataRow(DataRow {
            offset: row.offset,
            headings: row.headings.iter().map(TextPattern::new).collect(),
            repeated_headings: row.repeated_headings.iter().map(TextPattern::new).collect(),
            needed_by_record: row.needed_by_record,
            next: row.next,
        }),
        plain::Step::Column(column) => Step::Column(Box::new(Column {
            index,
            heading: TextPattern::new(&column.heading),
            td: column.td,
            th: column.th,
            next: column.next,
        })),
        plain::Step::Columns(columns) => Step::Columns(columns.clone()),
        plain::Step::Choose(choose) => Step::Choose(choose.clone()),
        plain::Step::Repeat(repeat) => Step::Repeat(repeat.clone()),
        plain::Step::Anywhere(anywhere) => Step::Anywhere(anywhere.clone()),
        plain::Step::Report(report) => Step::Report(report.clone()),
        plain::Step::Begin(begin) => Step::Begin(begin.clone()),
        plain::Step::Finish(finish) => Step::Finish(finish.clone()),
        plain::Step::Close => Step::Close,
    }
}

fn link_seek(index: StepIndex, seek: &plain::Seek, first_names: &[&[u8]]) -> Seek {
    let text = seek.text.as_ref().map(TextPattern::new);
    let markup_text = text.as_ref().filter(|text| text.holder.is_empty());
    Seek {
        index,
        offset: seek.tag.offset,
        name: Name::of(&seek.tag.name),
        has_attributes: !seek.tag.attributes.is_empty(),
        test: TagTest::new(&seek.tag),
        first_word: markup_text.and_then(|text| FirstWord::new(&text.literals[0], first_names)),
        next: seek.next,
        is_pair: seek.is_pair,
        inside: seek.inside,
        text,
        fences: seek.fences.clone(),
        next_cell: seek.next_cell,
        stays_in_row: seek.stays_in_row,
        needed_by_pair: seek.needed_by_pair,
        needed_by_record: seek.needed_by_record,
        outermost: seek.outermost,
        may_start_record: seek.may_start_record,
        begins_round: seek.begins_round,
    }
}
