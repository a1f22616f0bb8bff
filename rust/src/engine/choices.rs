//! The choices that a match can come back to, and the ways to go on from each.
//!
//! Within one pair, the places from which a step has failed are remembered. That keeps the time in
//! step with the page, however many choices there are.

use super::log::{Entry, Log};
use super::matcher::Matcher;
use super::numbers::NumberMap;
use super::pattern::TextPattern;
use super::reader::TextOutcome;
use super::steps::Seek;
use super::window::Window;
use crate::markup::Span;
use crate::program::StepIndex;

/// How far a match has come.
#[derive(Clone, Copy)]
pub struct Position<'p> {
    /// The step to run next. None at the end.
    pub step: Option<StepIndex>,
    pub cursor: usize,
    /// The text that is expected from the cursor on.
    pub text: Option<&'p TextPattern>,
}

impl Position<'_> {
    /// A position at which no text is expected.
    pub fn at(step: Option<StepIndex>, cursor: usize) -> Self {
        Position {
            step,
            cursor,
            text: None,
        }
    }

    pub fn going_to(self, step: StepIndex) -> Self {
        Position {
            step: Some(step),
            ..self
        }
    }
}

/// A step in some circumstances. A text is known by its `id`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Failure {
    /// It fails from one cursor and from every later one.
    Onwards {
        step: StepIndex,
        text: Option<usize>,
        limit: usize,
    },
    /// It fails from this very cursor.
    Exactly {
        step: StepIndex,
        text: Option<usize>,
        limit: usize,
        cursor: usize,
    },
    /// It is a table's step, and has been tried.
    Visited {
        step: StepIndex,
        text: Option<usize>,
    },
    /// The whole pair has been searched for its element.
    Sought { step: StepIndex },
}

impl Failure {
    pub fn visited(step: StepIndex, text: Option<&TextPattern>) -> Self {
        Failure::Visited {
            step,
            text: id_of(text),
        }
    }
}

fn id_of(text: Option<&TextPattern>) -> Option<usize> {
    text.map(|text| text.id)
}

/// The cursor from which each has failed.
pub type Failures = NumberMap<Failure, usize>;

/// A choice to come back to.
pub struct Choice<'p> {
    ways: Ways<'p>,
    log_length: usize,
}

/// The ways to go on that have not been tried yet.
pub enum Ways<'p> {
    /// Another alternative, or going on without the group. None once it is taken.
    One(Option<Position<'p>>),
    /// Each place where a step can land, nearest first.
    Landings(Seeking<'p>),
    /// The same for all the alternatives of a repeat, merged in page order.
    Rounds(Vec<Round<'p>>),
}

/// A step's progress through the elements that fit it.
#[derive(Clone, Copy)]
pub struct Seeking<'p> {
    step: &'p Seek,
    cursor: usize,
    /// It must fit what is passed over.
    text: Option<&'p TextPattern>,
    /// The step's tag must lie between these two places.
    start: usize,
    limit: usize,
    /// A failure from one place is a failure from every later one, unless it hangs on the exact place.
    fails_onwards: bool,
    is_over: bool,
}

impl Seeking<'_> {
    fn any_text_fits(&self) -> bool {
        self.text.is_none_or(|text| text.fits_anything)
    }

    fn onwards(&self) -> Failure {
        let (step, text, limit) = (self.step.index, id_of(self.text), self.limit);
        Failure::Onwards { step, text, limit }
    }

    fn exactly(&self) -> Failure {
        let (step, text, limit) = (self.step.index, id_of(self.text), self.limit);
        Failure::Exactly {
            step,
            text,
            limit,
            cursor: self.cursor,
        }
    }
}

/// Where a step has landed, and how the match goes on from there.
#[derive(Clone, Copy)]
struct Continuation<'p> {
    place: usize,
    position: Position<'p>,
}

/// One alternative of a repeat, with its next landing and what that adds to the log.
pub struct Round<'p> {
    seeking: Seeking<'p>,
    waiting: Option<Continuation<'p>>,
    entries: Log<'p>,
}

impl<'p> Matcher<'_, 'p> {
    pub fn add_choice(&mut self, ways: Ways<'p>, log: &Log<'p>) {
        let log_length = log.len();
        self.memory.choices.push(Choice { ways, log_length });
    }

    /// Takes the next way of the latest choice that still has one. `floor` counts other runs' choices.
    pub fn choose(
        &mut self,
        floor: usize,
        window: &Window<'p>,
        failures: &mut Failures,
        log: &mut Log<'p>,
    ) -> Option<Position<'p>> {
        while self.memory.choices.len() > floor {
            let mut choice = self.memory.choices.pop()?;
            log.truncate(choice.log_length);
            let position = match &mut choice.ways {
                Ways::One(position) => position.take(),
                Ways::Landings(seeking) => self
                    .seek_on(seeking, window, failures, log)
                    .map(|next| next.position),
                Ways::Rounds(rounds) => self.nearest_round(rounds, window, failures, log),
            };
            if position.is_some() {
                self.memory.choices.push(choice);
                return position;
            }
            if self.memory.choices.len() == floor {
                break;
            }
            if matches!(choice.ways, Ways::Landings(seeking) if self.is_missing(seeking.step, window, failures, log))
            {
                break;
            }
        }
        None
    }

    /// Whether a pair lacks an element that it needs, so that no other choice can help.
    fn is_missing(
        &mut self,
        step: &'p Seek,
        window: &Window<'p>,
        failures: &mut Failures,
        log: &mut Log<'p>,
    ) -> bool {
        step.needed_by_pair
            && failures
                .insert(Failure::Sought { step: step.index }, window.start)
                .is_none()
            && self.first_fit(step, window.start, window, log).is_none()
    }

    pub fn begin_seeking(
        &mut self,
        step: &'p Seek,
        Position { cursor, text, .. }: Position<'p>,
        window: &Window<'p>,
        failures: &Failures,
        log: &mut Log<'p>,
    ) -> Seeking<'p> {
        let mut limit = self.limit(&step.fences, cursor, window, log);
        if step.stays_in_row && !step.next_cell {
            limit = limit.min(self.memory.rows.limit(self.document, step.name, cursor));
        }
        let mut seeking = Seeking {
            step,
            cursor,
            text,
            start: cursor,
            limit,
            fails_onwards: false,
            is_over: false,
        };
        seeking.fails_onwards = seeking.any_text_fits();
        seeking.is_over = failures.contains_key(&seeking.exactly())
            || failures
                .get(&seeking.onwards())
                .is_some_and(|&from| from <= cursor);
        seeking
    }

    /// Lands on the next element that fits, with the expected text before it.
    fn seek_on(
        &mut self,
        seeking: &mut Seeking<'p>,
        window: &Window<'p>,
        failures: &mut Failures,
        log: &mut Log<'p>,
    ) -> Option<Continuation<'p>> {
        if seeking.is_over {
            return None;
        }
        let Seeking {
            step,
            cursor,
            text,
            limit,
            ..
        } = *seeking;
        let log_length = log.len();
        // The text comes first in the log, though its end is known only after the landing.
        log.extend(
            text.map(|text| Entry::Text(text, Span::empty_at(cursor), window.holes.clone())),
        );
        log.extend(step.begins_round.map(Entry::RoundBegan));
        let before_landing = log.len();
        loop {
            let landing = if !step.next_cell {
                let failed_from = failures
                    .get(&seeking.onwards())
                    .filter(|_| seeking.any_text_fits());
                self.first_landing(
                    step,
                    seeking.start,
                    *failed_from.unwrap_or(&limit),
                    window,
                    log,
                )
            } else if seeking.start == cursor {
                self.land_on_next_cell(step, cursor, limit, window, log)
            } else {
                None
            };
            let Some(landing) = landing else { break };
            let (place, position) = (landing.tag.start, Position::at(step.next, landing.after));
            seeking.start = landing.tag.end;
            let Some(text) = text else {
                return Some(Continuation { place, position });
            };
            match self.test(text, cursor, place, &window.holes) {
                TextOutcome::Fits => {
                    log[log_length] =
                        Entry::Text(text, Span::new(cursor, place), window.holes.clone());
                    return Some(Continuation { place, position });
                }
                TextOutcome::Never => {
                    self.stall(step.needed_by_record, text.offset, cursor, place);
                    seeking.is_over = true;
                    return None;
                }
                TextOutcome::BeginsWell => seeking.fails_onwards |= !text.gaps.is_empty(),
                TextOutcome::TooShort => {}
            }
            log.truncate(before_landing);
        }
        let fails_onwards = seeking.fails_onwards && !step.next_cell;
        failures.insert(
            if fails_onwards {
                seeking.onwards()
            } else {
                seeking.exactly()
            },
            cursor,
        );
        self.stall(step.needed_by_record, step.offset, cursor, limit);
        seeking.is_over = true;
        None
    }

    /// Finds the first landing of each alternative of a repeat.
    pub fn begin_rounds(
        &mut self,
        firsts: &[StepIndex],
        at: Position<'p>,
        window: &Window<'p>,
        failures: &mut Failures,
    ) -> Ways<'p> {
        let mut rounds = Vec::with_capacity(firsts.len());
        for &first in firsts {
            let mut entries = Log::new();
            let mut seeking =
                self.begin_seeking(self.variant.seek(first), at, window, failures, &mut entries);
            let waiting = self.seek_on(&mut seeking, window, failures, &mut entries);
            rounds.push(Round {
                seeking,
                waiting,
                entries,
            });
        }
        Ways::Rounds(rounds)
    }

    /// Takes the nearest landing of any alternative; at one place, that of the first listed.
    fn nearest_round(
        &mut self,
        rounds: &mut [Round<'p>],
        window: &Window<'p>,
        failures: &mut Failures,
        log: &mut Log<'p>,
    ) -> Option<Position<'p>> {
        for round in rounds.iter_mut().filter(|round| round.waiting.is_none()) {
            round.waiting = self.seek_on(&mut round.seeking, window, failures, &mut round.entries);
        }
        let place_of = |round: &&mut Round| round.waiting.map_or(usize::MAX, |next| next.place);
        let nearest = rounds.iter_mut().min_by_key(place_of)?;
        let continuation = nearest.waiting.take()?;
        log.extend(std::mem::take(&mut nearest.entries));
        Some(continuation.position)
    }
}
