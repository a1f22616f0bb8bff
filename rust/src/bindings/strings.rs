//! Turns Python's strings into the engine's bytes, and back.
//!
//! The bytes are UTF-8, in which a lone surrogate is encoded like any other code point.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// The bytes of a Python string.
pub fn from_python(string: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    match string.cast::<PyString>()?.to_str() {
        Ok(text) => Ok(text.into()),
        Err(_) => {
            let encoded = string.call_method1("encode", ("utf-8", "surrogatepass"))?;
            Ok(encoded.cast::<PyBytes>()?.as_bytes().into())
        }
    }
}

/// The Python string of some bytes.
pub fn to_python<'py>(py: Python<'py>, text: &[u8]) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, text).or_else(|_| {
        let bytes = PyBytes::new(py, text);
        PyString::from_encoded_object(&bytes, Some(c"utf-8"), Some(c"surrogatepass"))
    })
}

/// Whether a response's body is valid UTF-8, so that it can be read as it is.
#[pyfunction]
pub fn is_utf8(body: &[u8]) -> bool {
    simdutf8::basic::from_utf8(body).is_ok()
}
