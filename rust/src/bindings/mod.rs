//! The Python module: everything that crosses between Python and the engine.

mod failure;
mod host;
mod index;
mod offsets;
mod plain;
mod results;
mod search;
mod skim;
mod strings;
mod values;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    crate::markup::host::install(&host::RunningPython);
    module.add_class::<index::Index>()?;
    module.add_class::<search::LinkedProgram>()?;
    module.add_function(wrap_pyfunction!(strings::is_utf8, module)?)
}
