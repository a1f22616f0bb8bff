//! A program and its searches, as Python sees them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

use super::failure::guarded;
use super::index::{Index, LONG};
use super::plain::Plain;
use super::results::Results;
use super::values::Values;
use crate::engine::{linker, search};
use crate::matches::Match;
use crate::program::Program;

/// The most matches that are found ahead of their turn.
const LARGEST_BATCH: usize = 4096;

/// A program, converted once and ready to run. It does not keep Python's `Program` alive.
#[pyclass(frozen)]
pub struct LinkedProgram {
    linked: Arc<linker::LinkedProgram>,
    values: Arc<Values>,
}

#[pymethods]
impl LinkedProgram {
    #[new]
    fn new(program: &Bound<'_, PyAny>) -> PyResult<Self> {
        guarded(|| {
            Ok(Self {
                linked: Arc::new(linker::LinkedProgram::new(&Program::read(program)?)),
                values: Arc::new(Values::of(program)?),
            })
        })
    }

    /// Begin a search. The arguments are those of Python's `engine.search`.
    fn search(
        &self,
        index: Py<Index>,
        start: usize,
        end: Option<usize>,
        records_only: bool,
    ) -> Search {
        let page = index.get();
        let start = page.in_bytes(start);
        let end = end.map_or(page.text().len(), |end| page.in_bytes(end));
        Search {
            state: Mutex::new(search::Search::new(self.linked.clone(), start, end)),
            index,
            values: records_only.then(|| self.values.clone()),
            is_long: end.saturating_sub(start) >= LONG,
            waiting: VecDeque::new(),
            next_batch: Some(1),
        }
    }
}

/// Python's `Search`. It is also the iterator of its own matches.
#[pyclass]
pub struct Search {
    /// It is never locked: the mutex only tells the compiler that Python may share this class.
    state: Mutex<search::Search>,
    index: Py<Index>,
    /// Set if only records are wanted.
    values: Option<Arc<Values>>,
    is_long: bool,
    /// Matches that are found and not yet handed over.
    waiting: VecDeque<Match>,
    /// How many matches to find next. None once there are no more, or the search has failed.
    next_batch: Option<usize>,
}

#[pymethods]
impl Search {
    fn matches(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        guarded(|| {
            if self.waiting.is_empty() {
                self.find_more(py);
            }
            let found = self.waiting.pop_front();
            found.map(|found| self.hand_over(py, &found)).transpose()
        })
    }

    /// The records of all the matches that are left. The program must have only plain fields.
    fn plain_records<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        guarded(|| {
            let records = PyList::empty(py);
            while self.next_batch.is_some() {
                self.next_batch = Some(LARGEST_BATCH);
                self.find_more(py);
                let values = self.values.as_ref().expect("only records are wanted");
                for found in self.waiting.drain(..) {
                    let record = values.record(py, self.index.get().text(), &found.taken)?;
                    records.append(record.expect("all fields are plain"))?;
                }
            }
            Ok(records)
        })
    }

    #[getter]
    fn misses<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        guarded(|| {
            let results = Results::on(py, self.index.get())?;
            let misses = inside(&mut self.state).misses();
            misses.iter().map(|miss| results.miss(miss)).collect()
        })
    }

    fn stalls<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        guarded(|| {
            let (index, state) = (self.index.get(), inside(&mut self.state));
            let stalls = index.with_document(py, self.is_long, move |page| state.stalls(page));
            let results = Results::on(py, index)?;
            stalls.iter().map(|stall| results.stall(stall)).collect()
        })
    }
}

impl Search {
    /// Find the next match. A long search finds ever more at once, to take the GIL back less often.
    fn find_more(&mut self, py: Python<'_>) {
        let Some(batch) = self.next_batch.take() else {
            return;
        };
        let (state, waiting) = (inside(&mut self.state), &mut self.waiting);
        self.index
            .get()
            .with_document(py, self.is_long, move |page| {
                waiting.extend(std::iter::from_fn(|| state.next_match(page)).take(batch));
            });
        if self.waiting.len() == batch {
            let growth = if self.is_long { 4 } else { 1 };
            self.next_batch = Some(LARGEST_BATCH.min(batch * growth));
        }
    }

    fn hand_over<'py>(&self, py: Python<'py>, found: &Match) -> PyResult<Bound<'py, PyAny>> {
        let index = self.index.get();
        let Some(values) = &self.values else {
            return Results::on(py, index)?.whole_match(found);
        };
        let record = values.record(py, index.text(), &found.taken)?;
        let taken = match record {
            Some(_) => PyTuple::empty(py).into_any(),
            None => Results::on(py, index)?.events(&found.taken, Some(values))?,
        };
        let quick = QuickMatch {
            index: self.index.clone_ref(py),
            start_in_bytes: found.start,
            end_in_bytes: found.end,
            taken: taken.unbind(),
            whole_page: found.whole_page,
            record: record.map(Bound::unbind),
            only_reports: found.only_reports,
        };
        Ok(Bound::new(py, quick)?.into_any())
    }
}

fn inside(state: &mut Mutex<search::Search>) -> &mut search::Search {
    state.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// Stands for a `Match` where only records are wanted. It counts code points only if it is asked to.
#[pyclass(frozen)]
struct QuickMatch {
    index: Py<Index>,
    start_in_bytes: usize,
    end_in_bytes: usize,
    #[pyo3(get)]
    taken: Py<PyAny>,
    #[pyo3(get)]
    whole_page: bool,
    #[pyo3(get)]
    record: Option<Py<PyDict>>,
    #[pyo3(get)]
    only_reports: bool,
}

#[pymethods]
impl QuickMatch {
    #[getter]
    fn start(&self) -> PyResult<usize> {
        guarded(|| Ok(self.index.get().in_code_points(self.start_in_bytes)))
    }

    #[getter]
    fn end(&self) -> PyResult<usize> {
        guarded(|| Ok(self.index.get().in_code_points(self.end_in_bytes)))
    }
}
