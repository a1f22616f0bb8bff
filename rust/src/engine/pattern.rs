//! Literal words with gaps between them, matched against a text in linear time.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::OnceLock;

use super::json::end_of_value;
use super::literal::{Case, Literal};
use super::sources::{text_at, written_at};
use crate::markup::characters::next_place;
use crate::markup::host::Notation;
use crate::markup::spaces::{
    collapse, into_trimmed, push_collapsed, skip_spaces, space_at, trim, word_spans,
};
use crate::matches::{Hole, Reading};
use crate::program::{AttributeSpec, CaptureSpec, GapSpec, PartSpec, TextSpec};

/// At how many occurrences of the literal before it a JSON value is sought.
const JSON_TRIES: usize = 100;

static NEXT_ID: AtomicUsize = AtomicUsize::new(0);

/// `literals[0] gaps[0] literals[1] ... literals[last]`, for a whole text.
#[derive(Debug)]
pub struct TextPattern {
    /// No two patterns have the same.
    pub id: usize,
    /// The `id` of the pattern that `for_text` or `for_markup` made this one from; otherwise its own.
    pub origin: usize,
    pub offset: usize,
    pub raw: bool,
    pub holder: Vec<u8>,
    pub gaps: Vec<GapSpec>,
    /// With white space collapsed, and none at the start of the first or the end of the last.
    pub literals: Vec<Vec<u8>>,
    pub fits_anything: bool,
    pub has_captures: bool,
    /// The capture that is the whole pattern, which needs no matching at all.
    pub lone: Option<CaptureSpec>,
    /// A label is known by its words, and captures nothing.
    pub is_label: bool,
    pub reading: Reading,
    /// A gap takes a JSON value, so the text keeps its white space.
    pub reads_json: bool,
    /// It is for a class, of which one word must fit.
    is_for_a_word: bool,
    parts: Vec<PartSpec>,
    /// One for each of `literals`.
    seekers: Vec<Literal>,
    for_text: OnceLock<Box<TextPattern>>,
    for_markup: OnceLock<Box<TextPattern>>,
    joined: OnceLock<Box<Joined>>,
}

/// One result of `TextPattern::then`, in a list that only grows and so can lend its patterns out.
#[derive(Debug)]
struct Joined {
    following: usize,
    pattern: TextPattern,
    others: OnceLock<Box<Joined>>,
}

/// A text that fits a pattern, and what each gap takes of it.
pub struct Shares<'t> {
    pub text: Cow<'t, [u8]>,
    pub spans: Vec<Range<usize>>,
}

impl TextPattern {
    /// The pattern of a text, which fits in any letter case.
    pub fn new(text: &TextSpec) -> Self {
        Self::in_case(text.clone(), Case::Ignored)
    }

    /// The pattern of an attribute that has gaps, which fits only in its exact letter case.
    pub fn of_attribute(attribute: &AttributeSpec) -> Self {
        let mut pattern = Self::in_case(
            markup_spec(attribute.offset, attribute.parts.clone()),
            Case::Exact,
        );
        let is_one_word = !pattern.fits_anything
            && !pattern
                .literals
                .iter()
                .any(|literal| literal.contains(&b' '));
        pattern.is_for_a_word = attribute.name == b"class" && is_one_word;
        pattern
    }

    fn in_case(text: TextSpec, case: Case) -> Self {
        let (literals, gaps) = literals_and_gaps(&text.parts);
        let fits_anything = literals.iter().all(Vec::is_empty);
        let has_captures = gaps.iter().any(|gap| gap.capture.is_some());
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self {
            id,
            origin: id,
            offset: text.offset,
            raw: text.raw,
            fits_anything,
            has_captures,
            lone: match gaps.as_slice() {
                [gap] if fits_anything => gap.capture.clone(),
                _ => None,
            },
            is_label: !fits_anything && !has_captures,
            reading: match text.holder.as_slice() {
                _ if !text.raw => Reading::Markup,
                b"title" | b"textarea" => Reading::Title,
                _ => Reading::Script,
            },
            reads_json: gaps.iter().any(takes_json),
            is_for_a_word: false,
            seekers: literals
                .iter()
                .map(|literal| Literal::new(literal, case))
                .collect(),
            holder: text.holder,
            parts: text.parts,
            gaps,
            literals,
            for_text: OnceLock::new(),
            for_markup: OnceLock::new(),
            joined: OnceLock::new(),
        }
    }

    /// This pattern, for an element in which no "<" starts a tag.
    pub fn for_text(&self) -> &Self {
        self.for_text
            .get_or_init(|| self.read_otherwise(true, self.holder.clone()))
    }

    /// This pattern, for an element that holds tags and entities like any other.
    pub fn for_markup(&self) -> &Self {
        self.for_markup
            .get_or_init(|| self.read_otherwise(false, Vec::new()))
    }

    fn read_otherwise(&self, raw: bool, holder: Vec<u8>) -> Box<Self> {
        let text = TextSpec {
            offset: self.offset,
            parts: self.parts.clone(),
            raw,
            holder,
        };
        Box::new(Self {
            origin: self.origin,
            ..Self::in_case(text, Case::Ignored)
        })
    }

    /// One pattern for two texts that meet, because the group between them was absent.
    pub fn then(&self, following: &Self) -> &Self {
        let mut list = &self.joined;
        loop {
            let joined = list.get_or_init(|| {
                let text = markup_spec(self.offset, join(&self.parts, &following.parts));
                let pattern = Self::in_case(text, Case::Ignored);
                Box::new(Joined {
                    following: following.id,
                    pattern,
                    others: OnceLock::new(),
                })
            });
            if joined.following == following.id {
                return &joined.pattern;
            }
            list = &joined.others;
        }
    }

    /// The text that the pattern is compared with.
    pub fn text_at<'t>(
        &self,
        page: &'t [u8],
        reading: Reading,
        start: usize,
        end: usize,
        holes: &[Hole],
    ) -> Cow<'t, [u8]> {
        if self.reads_json {
            into_trimmed(written_at(page, reading, start, end, holes))
        } else {
            text_at(page, reading, start, end, holes)
        }
    }

    /// Whether an attribute's value fits, or for a class one of its words.
    pub fn fits_value(&self, page: &[u8], start: usize, end: usize) -> bool {
        if self.is_for_a_word {
            self.fitting_word(&written_at(page, Reading::Attribute, start, end, &[]))
                .is_some()
        } else {
            self.fits_anything
                || self.fits(&self.text_at(page, Reading::Attribute, start, end, &[]))
        }
    }

    fn fitting_word(&self, text: &[u8]) -> Option<Range<usize>> {
        word_spans(text).find(|word| self.fits(&text[word.clone()]))
    }

    /// Shares out the text of a stretch that is known to fit.
    pub fn share_out<'t>(
        &self,
        page: &'t [u8],
        reading: Reading,
        start: usize,
        end: usize,
        holes: &[Hole],
    ) -> Shares<'t> {
        let mut text = self.text_at(page, reading, start, end, holes);
        let mut shared = 0..text.len();
        if self.is_for_a_word {
            text = collapse(text);
            shared = self.fitting_word(&text).expect("a word of the class fits");
        }
        let mut spans = self.spans(&text[shared.clone()]).expect("the text fits");
        for span in &mut spans {
            *span = shared.start + span.start..shared.start + span.end;
        }
        Shares { text, spans }
    }

    /// Whether a text starts with the words before the first gap.
    pub fn fits_beginning(&self, text: &[u8]) -> bool {
        self.seekers[0].end_from(text, 0).is_some()
    }

    pub fn fits(&self, text: &[u8]) -> bool {
        if self.reads_json {
            self.fits_anything || self.spans(text).is_some()
        } else {
            self.has_its_literals(text, |literal, from| literal.find(text, from))
        }
    }

    /// Whether a text has the literals in their order. Unless the pattern reads JSON, it then fits.
    ///
    /// `find` stands for `Literal::find` in that text.
    pub fn has_its_literals(
        &self,
        text: &[u8],
        mut find: impl FnMut(&Literal, usize) -> Option<Range<usize>>,
    ) -> bool {
        self.fits_anything
            || self
                .end_of_head(text)
                .is_some_and(|at| self.has_literals_after(text, 0, at, &mut find))
            || (self.starts_with_two_gaps() && self.has_literals_after(text, 1, 0, &mut find))
    }

    /// The same, for the literals after the gap `first`, which starts at `at`.
    fn has_literals_after(
        &self,
        text: &[u8],
        first: usize,
        at: usize,
        mut find: impl FnMut(&Literal, usize) -> Option<Range<usize>>,
    ) -> bool {
        let Some((last, middle)) = self.seekers[first + 1..].split_last() else {
            return true;
        };
        // The nearest occurrence of a literal always leaves most for the rest.
        let after_middle = middle
            .iter()
            .try_fold(at, |at, literal| Some(find(literal, at)?.end));
        after_middle.is_some_and(|at| last.find_at_end(text, at).is_some())
    }

    /// What each gap takes of a text, or None if the text does not fit.
    pub fn spans(&self, text: &[u8]) -> Option<Vec<Range<usize>>> {
        let spans = self
            .end_of_head(text)
            .and_then(|at| self.place(text, 0, at, false));
        // Where two gaps with a space between them come first, that space may be the start of the text.
        let gives_nothing =
            |spans: &Vec<Range<usize>>| self.gaps[0].capture.is_none() && spans[1].is_empty();
        if self.starts_with_two_gaps() && spans.as_ref().is_none_or(gives_nothing) {
            if let Some(mut from_start) = self.place(text, 1, 0, false) {
                from_start.insert(0, 0..0);
                return Some(from_start);
            }
        }
        spans
    }

    fn starts_with_two_gaps(&self) -> bool {
        matches!(self.seekers.as_slice(), [head, second, ..] if head.is_empty() && second.is_space())
    }

    /// Where the first literal ends, if the text starts with it. With no gap, it must be the whole text.
    fn end_of_head(&self, text: &[u8]) -> Option<usize> {
        self.seekers[0]
            .end_from(text, 0)
            .filter(|&end| !self.gaps.is_empty() || end == text.len())
    }

    /// The first occurrence of a literal from `from` on. The last literal must end the text.
    fn find(&self, text: &[u8], index: usize, from: usize) -> Option<Range<usize>> {
        if index == self.gaps.len() {
            self.seekers[index].find_at_end(text, from)
        } else {
            self.seekers[index].find(text, from)
        }
    }

    /// Gives each gap from `first` on its span. `lazily` makes even the greedy gaps take little.
    fn place(
        &self,
        text: &[u8],
        first: usize,
        mut at: usize,
        lazily: bool,
    ) -> Option<Vec<Range<usize>>> {
        let mut spans = Vec::with_capacity(self.gaps.len());
        for (index, gap) in self.gaps.iter().enumerate().skip(first) {
            let least = if takes_json(gap) {
                self.json_value(text, index, at, spans.last_mut())
            } else {
                at..at
            };
            let literal = if gap.greedy && !lazily {
                self.last_that_leaves_enough(text, index + 1, least.end)?
            } else {
                self.find(text, index + 1, least.end)?
            };
            spans.push(least.start..literal.start);
            at = literal.end;
        }
        Some(spans)
    }

    /// Whether the rest of the pattern fits, if the gap `first` starts at `at`.
    fn leaves_enough(&self, text: &[u8], first: usize, at: usize) -> bool {
        if self.reads_json {
            self.place(text, first, at, true).is_some()
        } else {
            self.has_literals_after(text, first, at, |literal, from| literal.find(text, from))
        }
    }

    /// The last occurrence of a literal after which the rest of the pattern still fits.
    fn last_that_leaves_enough(
        &self,
        text: &[u8],
        index: usize,
        mut at: usize,
    ) -> Option<Range<usize>> {
        let mut starts = Vec::new();
        while at <= text.len() {
            let Some(literal) = self.find(text, index, at) else {
                break;
            };
            starts.push(literal.start);
            at = next_place(text, literal.start);
        }
        if self.seekers[index].is_space() && starts.len() > 1 {
            starts.pop(); // A real space beats the end of the text.
        }
        // Bisect as Python does: with a JSON value in the rest, the order of the trials can matter.
        let (mut low, mut high, mut best) = (0, starts.len(), None);
        while low < high {
            let middle = (low + high) / 2;
            let literal = self.find(text, index, starts[middle])?;
            if self.leaves_enough(text, index, literal.end) {
                (low, best) = (middle + 1, Some(literal));
            } else {
                high = middle;
            }
        }
        best
    }

    /// The span of the JSON value at `at`, or an empty one if there is none.
    ///
    /// If the literal before the gap occurs again, the value may follow that; the span of the
    /// `previous` gap then grows. Strict JSON at any of these places beats a JavaScript literal.
    fn json_value(
        &self,
        text: &[u8],
        index: usize,
        at: usize,
        previous: Option<&mut Range<usize>>,
    ) -> Range<usize> {
        let may_move = previous.is_some() && !self.seekers[index].is_empty();
        for notation in [Notation::Json, Notation::JavaScript] {
            let (mut start, mut end_of_previous) = (at, None);
            for _ in 0..JSON_TRIES {
                let first = skip_spaces(text, start);
                if let Some(end) = end_of_value(text, first, notation) {
                    if !self.leaves_enough(text, index + 1, end) {
                        break;
                    }
                    if let (Some(previous), Some(end)) = (previous, end_of_previous) {
                        previous.end = end;
                    }
                    return start..end;
                }
                // Reading a broken literal is slow, so that happens only once.
                let is_broken = notation == Notation::JavaScript
                    && matches!(text.get(first), Some(b'{' | b'['));
                if is_broken || !may_move {
                    break;
                }
                let Some(before) = self.find(text, index, start) else {
                    break;
                };
                (start, end_of_previous) = (before.end, Some(before.start));
            }
        }
        at..at
    }
}

fn takes_json(gap: &GapSpec) -> bool {
    gap.capture
        .as_ref()
        .is_some_and(|capture| capture.reads_json)
}

fn markup_spec(offset: usize, parts: Vec<PartSpec>) -> TextSpec {
    TextSpec {
        offset,
        parts,
        raw: false,
        holder: Vec::new(),
    }
}

/// The text before, between and after the gaps, as in `TextPattern::literals`; and the gaps.
fn literals_and_gaps(parts: &[PartSpec]) -> (Vec<Vec<u8>>, Vec<GapSpec>) {
    let (mut literals, mut gaps, mut literal) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        match part {
            PartSpec::Literal(text) => {
                if literal.is_empty() && !gaps.is_empty() && space_at(text, 0) > 0 {
                    literal.push(b' ');
                }
                push_collapsed(&mut literal, text);
            }
            PartSpec::Gap(gap) => {
                literals.push(std::mem::take(&mut literal));
                gaps.push(gap.clone());
            }
        }
    }
    if literal.ends_with(b" ") {
        literal.pop();
    }
    literals.push(literal);
    (literals, gaps)
}

/// The parts of two texts that meet.
fn join(left: &[PartSpec], right: &[PartSpec]) -> Vec<PartSpec> {
    let is_visible =
        |part: &PartSpec| !matches!(part, PartSpec::Literal(text) if trim(text).is_empty());
    if let (Some(last), Some(first)) = (
        left.iter().rposition(is_visible),
        right.iter().position(is_visible),
    ) {
        if let (
            PartSpec::Gap(GapSpec {
                capture: Some(capture),
                ..
            }),
            PartSpec::Gap(_),
        ) = (&left[last], &right[first])
        {
            // Nothing parts the two gaps, so the first takes the text.
            let greedy = PartSpec::Gap(GapSpec {
                capture: Some(capture.clone()),
                greedy: true,
            });
            return [&left[..last], &[greedy], &right[first..]].concat();
        }
    }
    [left, right].concat()
}
