//! Running a program on a page.

mod json;
mod literal;
pub mod pattern;
pub mod reader;
pub mod sources;
pub mod tagtest;
mod text_index;
