//! A compiled template, as plain data. It is all that the engine is told about a template.
//!
//! Each type stands for the one of the same name in `template/program.py`, which says in full what
//! its fields mean. An `offset` is a place in the template's source, and is only ever handed back.
//! Text is kept as bytes, because a Python string may hold a lone surrogate and a `String` may not.

/// A position in [`Variant::steps`].
pub type StepIndex = usize;

/// What the engine needs to know about one capture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CaptureSpec {
    pub number: usize,
    pub field: Vec<u8>,
    pub has_filters: bool,
    pub reads_json: bool,
}

/// A part of a text that may be anything: a capture, or with no `capture` an ellipsis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GapSpec {
    pub capture: Option<CaptureSpec>,
    pub greedy: bool,
}

/// Literal text, with its entities decoded, or a gap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartSpec {
    Literal(Vec<u8>),
    Gap(GapSpec),
}

/// A text of the template. A page's text must fit it from end to end, in any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextSpec {
    pub offset: usize,
    pub parts: Vec<PartSpec>,
    pub raw: bool,
    /// The name of the element that it starts, if that may hold only text; else empty.
    pub holder: Vec<u8>,
}

/// An attribute that a tag must have. Its value is compared in its exact letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttributeSpec {
    pub offset: usize,
    pub name: Vec<u8>,
    pub parts: Vec<PartSpec>,
}

/// A tag of the template. A page's tag may have further attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagSpec {
    pub offset: usize,
    pub name: Vec<u8>,
    pub attributes: Vec<AttributeSpec>,
    pub closing: bool,
}

impl TagSpec {
    /// Whether it is a `<tbody>` with no attributes, which browsers add and a page may lack.
    pub fn is_bare_tbody(&self) -> bool {
        self.name == b"tbody" && self.attributes.is_empty()
    }
}

/// Keeps a step from passing the start of the next record or round, or what follows a repeat.
#[derive(Clone, Copy, Debug)]
pub struct Fence {
    pub probe: StepIndex,
    pub covers_holder: bool,
    pub may_land: bool,
}

/// Land on the nearest element that fits. If what follows fails, try the next one.
#[derive(Clone, Debug)]
pub struct Seek {
    pub tag: TagSpec,
    pub next: Option<StepIndex>,
    pub is_pair: bool,
    pub inside: Option<StepIndex>,
    pub text: Option<TextSpec>,
    pub fences: Vec<Fence>,
    pub next_cell: bool,
    pub stays_in_row: bool,
    pub needed_by_pair: bool,
    pub needed_by_record: bool,
    pub outermost: bool,
    pub may_start_record: bool,
    pub begins_round: Option<usize>,
}

/// The text from the cursor to the next landing, `Close` or `Finish` must fit.
#[derive(Clone, Debug)]
pub struct Expect {
    pub text: TextSpec,
    pub next: StepIndex,
}

/// An `<optional>`: try each alternative in turn, and last go on without any.
#[derive(Clone, Debug)]
pub struct Choose {
    pub alternatives: Vec<StepIndex>,
    pub next: StepIndex,
}

/// Try one more round, and if that comes to nothing, go on with `next`.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub offset: usize,
    pub rounds: Vec<StepIndex>,
    pub next: StepIndex,
}

/// Take the first alternative that matches from the start of the pair or range. The cursor stays.
#[derive(Clone, Debug)]
pub struct Anywhere {
    pub alternatives: Vec<StepIndex>,
    pub next: StepIndex,
    pub point: Option<usize>,
}

/// Add a `Reached` to the match. It never fails.
#[derive(Clone, Debug)]
pub struct Report {
    pub point: usize,
    pub next: StepIndex,
}

/// The first step in a `<tr>` pair that has columns.
#[derive(Clone, Debug)]
pub struct DataRow {
    pub offset: usize,
    pub headings: Vec<TextSpec>,
    pub repeated_headings: Vec<TextSpec>,
    pub needed_by_record: bool,
    pub next: StepIndex,
}

/// Match the cell that covers this row in the column whose heading fits, wherever the cursor is.
#[derive(Clone, Debug)]
pub struct Column {
    pub heading: TextSpec,
    pub td: StepIndex,
    pub th: StepIndex,
    pub next: StepIndex,
}

/// A repeat whose rounds start with a `Column`: one round for each column that fits.
#[derive(Clone, Debug)]
pub struct Columns {
    pub offset: usize,
    pub rounds: Vec<StepIndex>,
    pub next: StepIndex,
}

/// The start of an alternative that is made only of groups.
#[derive(Clone, Debug)]
pub struct Begin {
    pub next: StepIndex,
}

/// What a [`Finish`] is the end of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    Template,
    Group,
    Round,
}

/// The end of a sequence that is not a pair's content.
#[derive(Clone, Debug)]
pub struct Finish {
    pub ends: Ends,
    pub fences: Vec<Fence>,
    pub next: Option<StepIndex>,
    pub needs_a_group: bool,
}

#[derive(Clone, Debug)]
pub enum Step {
    Seek(Seek),
    Expect(Expect),
    Choose(Choose),
    Repeat(Repeat),
    Anywhere(Anywhere),
    Report(Report),
    DataRow(DataRow),
    Column(Column),
    Columns(Columns),
    Begin(Begin),
    Finish(Finish),
    /// The end of a pair's content. An expected text runs up to the closing tag.
    Close,
}

/// A top-level alternative that starts at a tag. It is tried at every tag that fits.
#[derive(Clone, Copy, Debug)]
pub struct RecordStart {
    pub first: StepIndex,
    pub probe: StepIndex,
    pub prelude: Option<StepIndex>,
    pub shared: Option<StepIndex>,
    pub epilogue: Option<StepIndex>,
}

/// The steps of one reading of a template, and the places at which they are entered.
#[derive(Clone, Debug)]
pub struct Variant {
    pub steps: Vec<Step>,
    pub starts: Vec<RecordStart>,
    pub whole_page: Vec<StepIndex>,
    pub page_groups: Vec<StepIndex>,
    pub opening_tags: Vec<TagSpec>,
}

/// A whole template.
#[derive(Clone, Debug)]
pub struct Program {
    pub as_written: Variant,
    pub without_tbody: Option<Variant>,
    pub holders: Vec<TagSpec>,
    pub plain_fields: Vec<Vec<u8>>,
    pub under_tags: Vec<TagSpec>,
    pub by_heading: Option<Box<Program>>,
}
