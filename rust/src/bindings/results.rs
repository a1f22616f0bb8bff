//! Turns the engine's results into the classes of `template/matches.py`, with offsets in code points.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyTuple};

use super::index::Index;
use super::strings::to_python;
use super::values::{Cut, Values};
use crate::markup::characters::count_characters;
use crate::matches::{Event, Hole, Match, Miss, Part, Reading, Stall, Taken};

type Object<'py> = PyResult<Bound<'py, PyAny>>;

struct Classes {
    /// `tuple.__new__`, which is much quicker than calling the class of a named tuple.
    new_tuple: Py<PyAny>,
    cut: Py<PyAny>,
    hole: Py<PyAny>,
    found: Py<PyAny>,
    miss: Py<PyAny>,
    part: Py<PyAny>,
    reached: Py<PyAny>,
    round: Py<PyAny>,
    stall: Py<PyAny>,
    taken: Py<PyAny>,
}

impl Classes {
    fn import(py: Python<'_>) -> PyResult<Self> {
        let module = py.import("scrapy_templates.template.matches")?;
        let class = |name| module.getattr(name).map(Bound::unbind);
        Ok(Self {
            new_tuple: py.get_type::<PyTuple>().getattr("__new__")?.unbind(),
            cut: class("Cut")?,
            hole: class("Hole")?,
            found: class("Match")?,
            miss: class("Miss")?,
            part: class("Part")?,
            reached: class("Reached")?,
            round: class("Round")?,
            stall: class("Stall")?,
            taken: class("Taken")?,
        })
    }
}

/// Makes the Python objects for results on one page.
pub struct Results<'a, 'py> {
    py: Python<'py>,
    classes: &'a Classes,
    index: &'a Index,
}

impl<'a, 'py> Results<'a, 'py> {
    pub fn on(py: Python<'py>, index: &'a Index) -> PyResult<Self> {
        static CLASSES: PyOnceLock<Classes> = PyOnceLock::new();
        let classes = CLASSES.get_or_try_init(py, || Classes::import(py))?;
        Ok(Self { py, classes, index })
    }

    pub fn whole_match(&self, found: &Match) -> Object<'py> {
        let (start, end) = (self.place(found.start), self.place(found.end));
        let taken = self.events(&found.taken, None)?;
        let record = self.py.None();
        let fields = (
            start,
            end,
            taken,
            found.whole_page,
            record,
            found.only_reports,
        );
        self.classes.found.bind(self.py).call1(fields)
    }

    /// With `values`, a `Cut` takes the place of a `Taken` wherever it can.
    pub fn events(&self, events: &[Event], values: Option<&Values>) -> Object<'py> {
        let list = PyList::empty(self.py);
        for event in events {
            list.append(self.event(event, values)?)?;
        }
        Ok(list.into_any())
    }

    pub fn miss(&self, miss: &Miss) -> Object<'py> {
        let stall = miss.stall.map(|stall| self.stall(&stall)).transpose()?;
        self.named(&self.classes.miss, (self.place(miss.start as usize), stall))
    }

    pub fn stall(&self, stall: &Stall) -> Object<'py> {
        let (start, end) = (
            self.place(stall.start as usize),
            self.place(stall.end as usize),
        );
        let fields = (stall.required, stall.template_offset, start, end);
        self.named(&self.classes.stall, fields)
    }

    /// This recurses only as deep as the template's groups are nested.
    fn event(&self, event: &Event, values: Option<&Values>) -> Object<'py> {
        match event {
            Event::Taken(taken) => match values.and_then(|all| all.cut(self.index.text(), taken)) {
                Some(cut) => self.cut(taken.capture, &cut),
                None => self.taken(taken),
            },
            Event::Round(round) => {
                let taken = self.events(&round.taken, values)?;
                self.named(&self.classes.round, (round.repeat, taken))
            }
            Event::Reached(reached) => {
                let (start, end) = (self.place(reached.start), self.place(reached.end));
                let taken = self.events(&reached.taken, values)?;
                let fields = (reached.point, start, end, reached.alternative, taken);
                self.named(&self.classes.reached, fields)
            }
        }
    }

    fn cut(&self, capture: usize, cut: &Cut<'_>) -> Object<'py> {
        let text = to_python(self.py, &cut.text)?;
        let markup = cut.markup.as_ref().map(|markup| to_python(self.py, markup));
        self.named(&self.classes.cut, (capture, text, markup.transpose()?))
    }

    fn taken(&self, taken: &Taken) -> Object<'py> {
        let reading = match taken.reading {
            Reading::Markup => intern!(self.py, "markup"),
            Reading::Script => intern!(self.py, "script"),
            Reading::Title => intern!(self.py, "title"),
            Reading::Attribute => intern!(self.py, "attribute"),
        };
        let (start, end) = (self.place(taken.start), self.place(taken.end));
        let holes: PyResult<Vec<_>> = taken.holes.iter().map(|hole| self.hole(hole)).collect();
        let holes = PyTuple::new(self.py, holes?)?;
        let part = taken
            .part
            .as_ref()
            .map(|part| self.part(part))
            .transpose()?;
        self.named(
            &self.classes.taken,
            (taken.capture, reading, start, end, holes, part),
        )
    }

    fn hole(&self, hole: &Hole) -> Object<'py> {
        let fields = (self.place(hole.start), self.place(hole.end), hole.is_block);
        self.named(&self.classes.hole, fields)
    }

    fn part(&self, part: &Part) -> Object<'py> {
        let start = count_characters(&part.text[..part.start]);
        let end = start + count_characters(&part.text[part.start..part.end]);
        self.named(
            &self.classes.part,
            (to_python(self.py, &part.text)?, start, end),
        )
    }

    fn place(&self, place: usize) -> usize {
        self.index.in_code_points(place)
    }

    fn named(&self, class: &Py<PyAny>, fields: impl IntoPyObject<'py>) -> Object<'py> {
        self.classes.new_tuple.bind(self.py).call1((class, fields))
    }
}
