//! Finds all the matches in a range of a page, one at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use self_cell::self_cell;

use super::linker::{LinkedProgram, LinkedVariant};
use super::log::{add_events, Entry, Log};
use super::matcher::{Matcher, Memory};
use super::window::Window;
use crate::markup::{Document, Name, Names, Span};
use crate::matches::{Event, Match, Miss, Stall};
use crate::program::StepIndex;

const TBODY: Names = Names::of(&[Name::Tbody]);

/// None before the first match is asked for.
type Progress<'p> = Option<ProgramSearch<'p>>;

self_cell!(
    /// A program together with a search that refers to its steps.
    struct Running {
        owner: Arc<LinkedProgram>,
        #[not_covariant]
        dependent: Progress,
    }
);

/// One search of a range of a page. It does its work only as it is asked.
///
/// It does not borrow the page, so it can be kept. Each call must be given the same page.
pub struct Search {
    running: Running,
    range: Span,
    misses: Vec<Miss>,
}

impl Search {
    pub fn new(program: Arc<LinkedProgram>, start: usize, end: usize) -> Self {
        Search {
            running: Running::new(program, |_| None),
            range: Span::new(start, end),
            misses: Vec::new(),
        }
    }

    /// The next match in page order.
    pub fn next_match(&mut self, document: &Document) -> Option<Match> {
        self.running.with_dependent_mut(|program, progress| {
            let search =
                progress.get_or_insert_with(|| ProgramSearch::new(program, document, self.range));
            search.next_match(document, &mut self.misses)
        })
    }

    /// The near misses. They are complete once there is no next match.
    pub fn misses(&self) -> &[Miss] {
        &self.misses
    }

    /// The failures that are no one record's: at the first tag, or in a top-level group.
    pub fn stalls(&self, document: &Document) -> Vec<Stall> {
        let program = reading_for(self.running.borrow_owner(), document, self.range);
        let mut spans = vec![self.range];
        for holder in &program.holders {
            spans = holder.contents_in(document, spans);
            if spans.is_empty() {
                return vec![required_stall(holder.offset, self.range)];
            }
        }
        let (variant, _) = variants_for(program, document, self.range);
        VariantSearch::new(variant, spans[0]).stalls(document)
    }
}

/// The program that reads `under` as an attribute if the page really has it, and else as a heading.
fn reading_for<'p>(
    program: &'p LinkedProgram,
    document: &Document,
    range: Span,
) -> &'p LinkedProgram {
    match &program.by_heading {
        Some(by_heading) if !program.under_tags.occur_in(document, range) => by_heading,
        _ => program,
    }
}

/// The variant to try in a stretch, and the one to try if that finds nothing.
fn variants_for<'p>(
    program: &'p LinkedProgram,
    document: &Document,
    stretch: Span,
) -> (&'p LinkedVariant, Option<&'p LinkedVariant>) {
    match &program.without_tbody {
        Some(plainer) if document.find(TBODY, stretch.start, stretch.end).is_none() => {
            (plainer, None)
        }
        plainer => (&program.as_written, plainer.as_ref()),
    }
}

fn required_stall(template_offset: usize, Span { start, end }: Span) -> Stall {
    Stall::new(true, template_offset, start, end)
}

/// Chooses the stretches to search, and the variant to search each with.
struct ProgramSearch<'p> {
    program: &'p LinkedProgram,
    stretches: std::vec::IntoIter<Span>,
    current: Option<VariantSearch<'p>>,
    /// The matches that were taken from it to see whether its variant fits.
    leading: VecDeque<Match>,
}

impl<'p> ProgramSearch<'p> {
    fn new(program: &'p LinkedProgram, document: &Document, range: Span) -> Self {
        let program = reading_for(program, document, range);
        let mut stretches = vec![range];
        for holder in &program.holders {
            stretches = holder.contents_in(document, stretches);
        }
        ProgramSearch {
            program,
            stretches: stretches.into_iter(),
            current: None,
            leading: VecDeque::new(),
        }
    }

    fn next_match(&mut self, document: &Document, misses: &mut Vec<Miss>) -> Option<Match> {
        loop {
            if let Some(search) = &mut self.current {
                if let Some(found) = self
                    .leading
                    .pop_front()
                    .or_else(|| search.next_match(document))
                {
                    return Some(found);
                }
                let more = search.memory.candidates.take_misses();
                if misses.is_empty() {
                    *misses = more; // Most searches have one stretch, so nothing is copied.
                } else {
                    misses.extend(more);
                }
                self.current = None;
            }
            let stretch = self.stretches.next()?;
            self.current = Some(self.begin(document, stretch));
        }
    }

    fn begin(&mut self, document: &Document, stretch: Span) -> VariantSearch<'p> {
        let (variant, fallback) = variants_for(self.program, document, stretch);
        let mut search = VariantSearch::begin(variant, document, stretch);
        let Some(fallback) = fallback else {
            return search;
        };
        while let Some(found) = search.next_match(document) {
            // Matches that only report are no reason to keep to this variant.
            let fits = !found.only_reports;
            self.leading.push_back(found);
            if fits {
                return search;
            }
        }
        self.leading.clear();
        VariantSearch::begin(fallback, document, stretch)
    }
}

/// One search of one stretch of a page.
struct VariantSearch<'p> {
    variant: &'p LinkedVariant,
    range: Window<'p>,
    memory: Memory<'p>,
    /// The matches of the alternatives that are made only of groups, in page order.
    whole_pages: VecDeque<Match>,
    /// A record that waits until those of them have been given that start before it.
    waiting: Option<Match>,
    /// The log of the latest record. It is kept for its room.
    log: Log<'p>,
}

impl<'p> VariantSearch<'p> {
    fn new(variant: &'p LinkedVariant, stretch: Span) -> Self {
        VariantSearch {
            variant,
            range: Window::new(stretch.start, stretch.end),
            memory: Memory::default(),
            whole_pages: VecDeque::new(),
            waiting: None,
            log: Log::new(),
        }
    }

    /// A search that is ready to give matches.
    fn begin(variant: &'p LinkedVariant, document: &Document, stretch: Span) -> Self {
        let mut search = Self::new(variant, stretch);
        let mut matcher = search.matcher(document);
        let alternatives = variant.whole_page.iter();
        let mut whole_pages: Vec<Match> = alternatives
            .filter_map(|&step| matcher.whole_page(step))
            .collect();
        matcher.find_candidates();
        whole_pages.sort_by_key(|found| found.start);
        search.whole_pages = whole_pages.into();
        search
    }

    fn matcher<'a>(&'a mut self, document: &'a Document) -> Matcher<'a, 'p> {
        Matcher {
            document,
            variant: self.variant,
            range: &self.range,
            memory: &mut self.memory,
        }
    }

    fn next_match(&mut self, document: &Document) -> Option<Match> {
        if self.waiting.is_none() {
            let mut log = std::mem::take(&mut self.log);
            self.waiting = self.matcher(document).next_match(&mut log);
            self.log = log;
        }
        let whole_page_start = self
            .whole_pages
            .front()
            .map_or(usize::MAX, |found| found.start);
        let record = self
            .waiting
            .take_if(|record| record.start <= whole_page_start);
        record.or_else(|| self.whole_pages.pop_front())
    }

    fn stalls(&mut self, document: &Document) -> Vec<Stall> {
        let mut matcher = self.matcher(document);
        let (variant, range) = (matcher.variant, matcher.range);
        let mut stalls = Vec::new();
        for start in &variant.starts {
            if matcher
                .first_fit(
                    variant.seek(start.probe),
                    range.start,
                    range,
                    &mut Log::new(),
                )
                .is_none()
            {
                let offset = variant.seek(start.first).offset;
                stalls.push(required_stall(offset, Span::new(range.start, range.end)));
            }
        }
        for &group in &variant.page_groups {
            matcher.memory.furthest = None;
            if matcher.run_on_range(group).iter().all(Entry::is_report) {
                stalls.extend(matcher.memory.furthest.map(|stall| Stall {
                    required: false,
                    ..stall
                }));
            }
        }
        stalls
    }
}

impl<'p> Matcher<'_, 'p> {
    /// The match of the next record, with what the top-level anywheres give to every record.
    fn next_match(&mut self, log: &mut Log<'p>) -> Option<Match> {
        let record = self.next_record(log)?;
        let own = record.record_start;
        let mut taken = Vec::with_capacity(log.len());
        self.add_from_range(own.prelude, &mut taken);
        add_events(&mut log.iter(), self.document.text(), &mut taken);
        for other in self
            .variant
            .starts
            .iter()
            .filter(|other| other.first != own.first)
        {
            self.add_from_range(other.shared, &mut taken);
        }
        self.add_from_range(own.epilogue, &mut taken);
        Some(Match {
            start: record.start,
            end: record.end,
            taken,
            whole_page: false,
            only_reports: false,
        })
    }

    fn add_from_range(&mut self, step: Option<StepIndex>, events: &mut Vec<Event>) {
        if let Some(step) = step {
            add_events(
                &mut self.run_on_range(step).iter(),
                self.document.text(),
                events,
            );
        }
    }

    /// The match of an alternative that is made only of groups. It spans its texts.
    fn whole_page(&mut self, step: StepIndex) -> Option<Match> {
        let log = self.run_on_range(step);
        let only_reports = log.iter().all(Entry::is_report);
        if only_reports
            && !log
                .iter()
                .any(|entry| matches!(entry, Entry::AnywhereBegan { .. }))
        {
            return None;
        }
        let texts = || log.iter().filter_map(Entry::text_span);
        let start = texts()
            .map(|span| span.start)
            .min()
            .unwrap_or(self.range.start);
        let end = texts()
            .map(|span| span.end)
            .max()
            .unwrap_or(self.range.start);
        let mut taken = Vec::with_capacity(log.len());
        add_events(&mut log.iter(), self.document.text(), &mut taken);
        Some(Match {
            start,
            end,
            taken,
            whole_page: true,
            only_reports,
        })
    }

    /// Matches top-level groups, which search the whole stretch and never fail.
    fn run_on_range(&mut self, step: StepIndex) -> Log<'p> {
        let mut log = Log::new();
        self.run(step, self.range.start, self.range, &mut log);
        log
    }
}
