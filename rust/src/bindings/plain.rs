//! Reads the plain data of `template/program.py` into the types of the same names.

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::strings::from_python;
use crate::program::*;

/// A part of a program.
pub trait Plain: Sized {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self>;
}

/// Each field of these structs is read from the attribute of its name.
macro_rules! read_by_attribute {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Plain for $name {
            fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
                let py = object.py();
                Ok(Self {
                    $($field: Plain::read(&object.getattr(intern!(py, stringify!($field)))?)?),*
                })
            }
        }
    )*};
}

read_by_attribute! {
    CaptureSpec { number, field, has_filters, reads_json }
    GapSpec { capture, greedy }
    TextSpec { offset, parts, raw, holder }
    AttributeSpec { offset, name, parts }
    TagSpec { offset, name, attributes, closing }
    Fence { probe, covers_holder, may_land }
    Seek {
        tag, next, is_pair, inside, text, fences, next_cell, stays_in_row, needed_by_pair,
        needed_by_record, outermost, may_start_record, begins_round
    }
    Expect { text, next }
    Choose { alternatives, next }
    Repeat { offset, rounds, next }
    Anywhere { alternatives, next, point }
    Report { point, next }
    DataRow { offset, headings, repeated_headings, needed_by_record, next }
    Column { heading, td, th, next }
    Columns { offset, rounds, next }
    Begin { next }
    Finish { ends, fences, next, needs_a_group }
    RecordStart { first, probe, prelude, shared, epilogue }
    Variant { steps, starts, whole_page, page_groups, opening_tags }
    Program { as_written, without_tbody, holders, plain_fields, under_tags, by_heading }
}

impl Plain for Step {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(match object.get_type().name()?.to_str()? {
            "Seek" => Step::Seek(Plain::read(object)?),
            "Expect" => Step::Expect(Plain::read(object)?),
            "Choose" => Step::Choose(Plain::read(object)?),
            "Repeat" => Step::Repeat(Plain::read(object)?),
            "Anywhere" => Step::Anywhere(Plain::read(object)?),
            "Report" => Step::Report(Plain::read(object)?),
            "DataRow" => Step::DataRow(Plain::read(object)?),
            "Column" => Step::Column(Plain::read(object)?),
            "Columns" => Step::Columns(Plain::read(object)?),
            "Begin" => Step::Begin(Plain::read(object)?),
            "Finish" => Step::Finish(Plain::read(object)?),
            "Close" => Step::Close,
            other => return Err(unknown("step", other)),
        })
    }
}

impl Plain for Ends {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        match object.extract()? {
            "template" => Ok(Ends::Template),
            "group" => Ok(Ends::Group),
            "round" => Ok(Ends::Round),
            other => Err(unknown("end", other)),
        }
    }
}

impl Plain for PartSpec {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyString>() {
            Plain::read(object).map(PartSpec::Literal)
        } else {
            Plain::read(object).map(PartSpec::Gap)
        }
    }
}

impl Plain for usize {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        object.extract()
    }
}

impl Plain for bool {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        object.extract()
    }
}

impl Plain for Vec<u8> {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        from_python(object)
    }
}

impl<T: Plain> Plain for Vec<T> {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let members = object.cast::<PyTuple>()?;
        members.iter().map(|member| T::read(&member)).collect()
    }
}

impl<T: Plain> Plain for Option<T> {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        (!object.is_none()).then(|| T::read(object)).transpose()
    }
}

impl<T: Plain> Plain for Box<T> {
    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        T::read(object).map(Box::new)
    }
}

/// The error for something that `program.py` has and this build of the engine has not.
pub fn unknown(kind: &str, name: &str) -> PyErr {
    PyTypeError::new_err(format!(
        "the rust engine knows no {kind} \"{name}\"; build it again"
    ))
}
