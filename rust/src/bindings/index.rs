//! A page as the engine knows it. Python keeps this with the `Page`, so all searches share it.

use std::sync::{Arc, Mutex};

use memchr::memchr_iter;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::sync::MutexExt;
use pyo3::types::PyBytes;

use super::offsets::Offsets;
use super::skim::Skimmer;
use super::strings::from_python_page;
use crate::markup::{Document, ServedAs};

/// On so many bytes, other threads may run meanwhile. On fewer, taking the GIL back costs too much.
pub const LONG: usize = 256 * 1024;

/// The page's UTF-8. If a Python object already holds that, it is borrowed.
enum Utf8 {
    Bytes(PyBackedBytes),
    Ascii(PyBackedStr),
    Encoded(Vec<u8>),
}

#[derive(Clone)]
struct SharedText(Arc<Utf8>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        match &*self.0 {
            Utf8::Bytes(bytes) => bytes,
            Utf8::Ascii(text) => text.as_bytes(),
            Utf8::Encoded(bytes) => bytes,
        }
    }
}

/// A page's text, with what has been found out about its tags so far.
#[pyclass(frozen)]
pub struct Index {
    text: SharedText,
    served_as: ServedAs,
    document: Mutex<Document>,
    offsets: Offsets,
}

#[pymethods]
impl Index {
    /// `page` is a `str`, or bytes that are valid UTF-8.
    #[new]
    fn new(page: &Bound<'_, PyAny>, served_as: Option<&str>) -> PyResult<Self> {
        let text = SharedText(Arc::new(if page.is_instance_of::<PyBytes>() {
            Utf8::Bytes(page.extract()?)
        } else if page
            .call_method0(intern!(page.py(), "isascii"))?
            .is_truthy()?
        {
            Utf8::Ascii(page.extract()?)
        } else {
            Utf8::Encoded(from_python_page(page)?)
        }));
        let served_as = match served_as {
            Some("html") => ServedAs::Html,
            Some("xml") => ServedAs::Xml,
            _ => ServedAs::Unknown,
        };
        Ok(Self {
            document: Mutex::new(Document::new(text.clone(), served_as)),
            text,
            served_as,
            offsets: Offsets::default(),
        })
    }

    /// What takes quick looks through this page.
    fn skimmer(this: Py<Self>) -> Skimmer {
        Skimmer { index: this }
    }

    /// Whether "<" and this name stand anywhere in the page, in any letter case.
    fn mentions_tag(&self, name: &[u8]) -> bool {
        let text = self.text();
        memchr_iter(b'<', text).any(|place| {
            text.get(place + 1..place + 1 + name.len())
                .is_some_and(|written| written.eq_ignore_ascii_case(name))
        })
    }
}

impl Index {
    pub fn text(&self) -> &[u8] {
        self.text.as_ref()
    }

    /// Python's offset for a place in the text.
    pub fn in_code_points(&self, place: usize) -> usize {
        match *self.text.0 {
            Utf8::Ascii(_) => place,
            _ => self.offsets.in_code_points(self.text(), place),
        }
    }

    /// The place in the text for one of Python's offsets, or the end if it is beyond that.
    pub fn in_bytes(&self, code_points: usize) -> usize {
        match *self.text.0 {
            Utf8::Ascii(_) => code_points.min(self.text().len()),
            _ => self.offsets.in_bytes(self.text(), code_points),
        }
    }

    /// Work on the document, one thread at a time. If the work `is_long`, it runs without the GIL.
    pub fn with_document<T: Send>(
        &self,
        py: Python<'_>,
        is_long: bool,
        work: impl FnOnce(&Document) -> T + Send,
    ) -> T {
        let mut guard = self
            .document
            .lock_py_attached(py)
            .unwrap_or_else(|poisoned| {
                // A panic may have left its tags half indexed.
                let mut guard = poisoned.into_inner();
                *guard = Document::new(self.text.clone(), self.served_as);
                self.document.clear_poison();
                guard
            });
        let document = &mut *guard;
        if is_long {
            py.detach(move || work(document))
        } else {
            work(document)
        }
    }
}
