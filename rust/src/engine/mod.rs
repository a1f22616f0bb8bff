//! Running a program on a page. `linker` prepares the program, and `search` runs it.

mod barren;
mod candidates;
mod choices;
mod columns;
mod fences;
mod glance;
mod holders;
mod json;
mod landing;
pub mod linker;
mod literal;
mod log;
mod matcher;
mod numbers;
pub mod pattern;
pub mod reader;
mod rows;
pub mod search;
pub mod sources;
mod steps;
mod tables;
pub mod tagtest;
mod text_index;
mod under;
mod window;
