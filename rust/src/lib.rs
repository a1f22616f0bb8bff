//! The compiled engine: it runs a template's program on a page.
//!
//! The Python engine is the reference, and the files here mirror its files. All matching is
//! done on UTF-8 bytes, with byte offsets. Only `bindings` knows Python.

#![forbid(unsafe_code)]

mod bindings;
pub mod engine;
pub mod markup;
pub mod matches;
pub mod program;
pub mod skim;
