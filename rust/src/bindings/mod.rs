//! The Python module: everything that crosses between Python and the engine.

mod host;

use pyo3::prelude::*;

#[pymodule]
fn _native(_module: &Bound<'_, PyModule>) -> PyResult<()> {
    crate::markup::host::install(&host::RunningPython);
    Ok(())
}
