//! Puts the engine's questions to the running Python. template/engine/rust/host.py answers them.

use std::ops::Range;

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::markup::host::{Character, Entity, Host, Notation};

const MODULE: &str = "scrapy_templates.template.engine.rust.host";

/// The Python that imported the engine.
pub struct RunningPython;

impl Host for RunningPython {
    fn named_entities(&self) -> Vec<Entity> {
        let entities: Vec<(Vec<u8>, Vec<u8>)> = ask(|py| call(py, "named_entities", ())?.extract());
        entities
            .into_iter()
            .map(|(name, text)| Entity { name, text })
            .collect()
    }

    fn numbered_entities(&self, numbers: Range<u32>) -> Vec<Vec<u8>> {
        ask(|py| call(py, "numbered_entities", (numbers.start, numbers.end))?.extract())
    }

    fn characters(&self, code_points: Range<u32>) -> Vec<Character> {
        let characters: Vec<(u32, bool, Vec<u8>)> =
            ask(|py| call(py, "characters", (code_points.start, code_points.end))?.extract());
        characters
            .into_iter()
            .map(|(caseless, is_digit, casefolded)| Character {
                caseless,
                is_digit,
                casefolded,
            })
            .collect()
    }

    fn length_of_value(&self, text: &[u8], notation: Notation) -> Option<usize> {
        ask(|py| {
            call(
                py,
                "length_of_value",
                (PyBytes::new(py, text), notation == Notation::Json),
            )?
            .extract()
        })
    }
}

fn call<'py>(
    py: Python<'py>,
    function: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import(MODULE)?.call_method1(function, arguments)
}

/// The engine cannot go on without an answer. So an exception, such as KeyboardInterrupt, ends the
/// search by unwinding, and is the payload for whoever catches that.
fn ask<T>(question: impl FnOnce(Python<'_>) -> PyResult<T>) -> T {
    Python::attach(question).unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error)))
}
