//! Cuts the captures' values from the page, so that Python need not decode it.

use std::borrow::Cow;

use memchr::memchr;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::plain::unknown;
use super::strings::to_python;
use crate::engine::sources::{markup_at, text_at, written_at};
use crate::markup::spaces::collapse;
use crate::matches::{Event, Reading, Taken};

/// What a capture's filters are given. See `Form` in `template/program.py`.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    Written,
    Looks,
    Markup,
}

/// What becomes of a capture.
struct Use {
    field: Py<PyString>,
    form: Form,
}

/// See `Cut` in `template/matches.py`.
pub struct Cut<'a> {
    pub text: Cow<'a, [u8]>,
    pub markup: Option<Cow<'a, [u8]>>,
}

/// What one program wants of its captures.
pub struct Values {
    /// By the captures' numbers; empty if the program does not say.
    uses: Vec<Use>,
    /// A record in which every field is None, if the program has only plain fields.
    blank: Option<Py<PyDict>>,
}

impl Values {
    pub fn of(program: &Bound<'_, PyAny>) -> PyResult<Self> {
        let py = program.py();
        let mut uses = Vec::new();
        for each in program.getattr(intern!(py, "uses"))?.try_iter()? {
            let (field, form): (Py<PyString>, Bound<'_, PyString>) = each?.extract()?;
            let form = match form.to_str()? {
                "text" => Form::Text,
                "written" => Form::Written,
                "looks" => Form::Looks,
                "markup" => Form::Markup,
                other => return Err(unknown("form", other)),
            };
            uses.push(Use { field, form });
        }
        let blank = PyDict::new(py);
        for field in program.getattr(intern!(py, "plain_fields"))?.try_iter()? {
            blank.set_item(field?, py.None())?;
        }
        let blank = (!blank.is_empty() && !uses.is_empty()).then(|| blank.unbind());
        Ok(Self { uses, blank })
    }

    /// The finished record, if all fields are plain. Each is its first text that is not empty.
    pub fn record<'py>(
        &self,
        py: Python<'py>,
        page: &[u8],
        events: &[Event],
    ) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(blank) = &self.blank else {
            return Ok(None);
        };
        let record = blank.bind(py).copy()?;
        // From last to first, so that a field's first text replaces its later ones.
        for event in events.iter().rev() {
            let Event::Taken(taken) = event else {
                return Ok(None);
            };
            let text = collapsed_text(page, taken);
            if !text.is_empty() {
                record.set_item(&self.uses[taken.capture].field, to_python(py, &text)?)?;
            }
        }
        Ok(Some(record))
    }

    /// A capture's value in the form that its filters read. None if only Python can cut it.
    pub fn cut<'a>(&self, page: &'a [u8], taken: &'a Taken) -> Option<Cut<'a>> {
        let form = self.uses.get(taken.capture)?.form;
        let needs_markup = taken.reading == Reading::Markup
            && match form {
                Form::Text | Form::Written => false,
                Form::Looks => memchr(b'<', &page[taken.start..taken.end]).is_some(),
                Form::Markup => true,
            };
        if needs_markup && taken.part.is_some() {
            return None;
        }
        let text = match form {
            Form::Text | Form::Looks => collapsed_text(page, taken),
            Form::Written | Form::Markup => written_text(page, taken),
        };
        let markup = needs_markup.then(|| markup_at(page, taken.start, taken.end, &taken.holes));
        Some(Cut { text, markup })
    }
}

fn collapsed_text<'a>(page: &'a [u8], taken: &'a Taken) -> Cow<'a, [u8]> {
    match &taken.part {
        Some(part) => collapse(&part.text[part.start..part.end]),
        None => text_at(page, taken.reading, taken.start, taken.end, &taken.holes),
    }
}

fn written_text<'a>(page: &'a [u8], taken: &'a Taken) -> Cow<'a, [u8]> {
    match &taken.part {
        Some(part) => Cow::Borrowed(&part.text[part.start..part.end]),
        None => written_at(page, taken.reading, taken.start, taken.end, &taken.holes),
    }
}
