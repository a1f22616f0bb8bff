//! Makes a panic an ordinary exception, which costs a crawl one page.

use std::any::Any;
use std::panic::{catch_unwind, AssertUnwindSafe};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// Do some of the engine's work. PyO3's own `PanicException` would pass `except Exception` by.
pub fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(exception_for(payload)))
}

fn exception_for(payload: Box<dyn Any + Send>) -> PyErr {
    // Python raised this while the engine was asking it something.
    let payload = match payload.downcast::<PyErr>() {
        Ok(raised) => return *raised,
        Err(other) => other,
    };
    let cause = match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    PyRuntimeError::new_err(format!(
        "the rust engine failed ({cause}). This is a bug in scrapy-templates; \
         SCRAPY_TEMPLATES_ENGINE=python avoids it"
    ))
}
