//! Turns Python's strings into the engine's bytes, and back.
//!
//! The bytes are UTF-8, in which a lone surrogate is encoded like any other code point.

use pyo3::exceptions::PyUnicodeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

/// The bytes of a Python string.
pub fn from_python(string: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    match string.cast::<PyString>()?.to_str() {
        Ok(text) => Ok(text.into()),
        Err(_) => with_lone_surrogates(string),
    }
}

/// The same for a whole page. Python encodes to UTF-8 a character at a time, and to UTF-16 many
/// at once. On markup, which is mostly ASCII, the way through UTF-16 is therefore the quicker one.
pub fn from_python_page(string: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    match string.call_method1("encode", ("utf-16-le",)) {
        Ok(encoded) => Ok(from_utf16(encoded.cast::<PyBytes>()?.as_bytes())),
        Err(error) if error.is_instance_of::<PyUnicodeError>(string.py()) => {
            with_lone_surrogates(string)
        }
        Err(error) => Err(error),
    }
}

fn with_lone_surrogates(string: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    let encoded = string.call_method1("encode", ("utf-8", "surrogatepass"))?;
    Ok(encoded.cast::<PyBytes>()?.as_bytes().into())
}

/// Turns valid little-endian UTF-16 into UTF-8. Each block that is all ASCII is copied at once.
fn from_utf16(mut rest: &[u8]) -> Vec<u8> {
    const UNITS: usize = 32;
    let mut text = Vec::with_capacity(rest.len() / 2 + rest.len() / 16);
    while !rest.is_empty() {
        if let Some(block) = rest.first_chunk::<{ 2 * UNITS }>() {
            if units_of(block).fold(0, |all, unit| all | unit) < 0x80 {
                text.extend(units_of(block).map(|unit| unit as u8));
                rest = &rest[block.len()..];
                continue;
            }
        }
        for character in char::decode_utf16(units_of(rest)).take(UNITS).flatten() {
            match u8::try_from(character) {
                Ok(byte) if byte.is_ascii() => text.push(byte),
                _ => text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
            rest = &rest[2 * character.len_utf16()..];
        }
    }
    text
}

fn units_of(bytes: &[u8]) -> impl Iterator<Item = u16> + '_ {
    bytes
        .chunks_exact(2)
        .map(|unit| u16::from_le_bytes([unit[0], unit[1]]))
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
