//! Gives Python what `skim` finds in a page, with its places in code points.

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::failure::guarded;
use super::index::{Index, LONG};
use super::strings::{from_python, to_python};
use crate::markup::text::text_of;
use crate::markup::Document;
use crate::skim::data::{self, KeyTest};
use crate::skim::{links, paging};

/// Where a tag starts and, for a script's content, where that starts and ends.
type Holder = (usize, Option<(usize, usize)>);
/// Where a control starts and, unless it has to be read in full, its label and then its captions.
type Control<'py> = (usize, Option<Vec<Bound<'py, PyString>>>);

/// Quick looks through one page. `crate::skim` documents them.
#[pyclass(frozen)]
pub struct Skimmer {
    pub(super) index: Py<Index>,
}

#[pymethods]
impl Skimmer {
    /// None for XML, whose scripts end by other rules.
    fn data_holders(
        &self,
        py: Python<'_>,
        words: Vec<Vec<String>>,
    ) -> PyResult<Option<Vec<Holder>>> {
        let index = self.index.get();
        let in_code_points = |holder: data::Holder| {
            let content = holder.content.map(|span| {
                (
                    index.in_code_points(span.start),
                    index.in_code_points(span.end),
                )
            });
            (index.in_code_points(holder.tag_start), content)
        };
        self.look(py, |document| {
            let holders =
                (!document.is_xml()).then(|| data::holders(document, &KeyTest::new(&words)))?;
            Some(holders.into_iter().map(in_code_points).collect())
        })
    }

    fn links_under(
        &self,
        py: Python<'_>,
        starts: Vec<Bound<'_, PyAny>>,
        folder: Option<Bound<'_, PyAny>>,
    ) -> PyResult<Vec<usize>> {
        let wanted = links::Wanted {
            starts: starts.iter().map(from_python).collect::<PyResult<_>>()?,
            folder: folder.as_ref().map(from_python).transpose()?,
        };
        self.places(py, |document| links::links_under(document, &wanted))
    }

    fn links_near_next(&self, py: Python<'_>, reach: usize) -> PyResult<Vec<usize>> {
        self.places(py, |document| paging::links_near_next(document, reach))
    }

    fn controls<'py>(&self, py: Python<'py>, reach: usize) -> PyResult<Vec<Control<'py>>> {
        let index = self.index.get();
        let controls = self.look(py, |document| {
            paging::controls(document, index.text(), reach)
        })?;
        let convert = |control: paging::Control| {
            let strings = control
                .words
                .map(|words| words.iter().map(|each| to_python(py, each)).collect());
            Ok((
                index.in_code_points(control.start),
                Option::transpose(strings)?,
            ))
        };
        controls.into_iter().map(convert).collect()
    }

    /// The text of the markup between two places.
    fn text_between<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
    ) -> PyResult<Bound<'py, PyString>> {
        let index = self.index.get();
        guarded(|| {
            to_python(
                py,
                &text_of(&index.text()[index.in_bytes(start)..index.in_bytes(end)]),
            )
        })
    }
}

impl Skimmer {
    fn look<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Document) -> T + Send,
    ) -> PyResult<T> {
        let index = self.index.get();
        guarded(|| Ok(index.with_document(py, index.text().len() > LONG, work)))
    }

    fn places(
        &self,
        py: Python<'_>,
        find: impl FnOnce(&Document) -> Vec<usize> + Send,
    ) -> PyResult<Vec<usize>> {
        let places = self.look(py, find)?.into_iter();
        Ok(places
            .map(|place| self.index.get().in_code_points(place))
            .collect())
    }
}
