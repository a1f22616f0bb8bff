//! Reading markup: tags, attributes, text, and where elements end.

pub mod characters;
mod dialect;
mod document;
mod endings;
mod ends;
pub mod entities;
mod finder;
pub mod grid;
pub mod grids;
pub mod headings;
pub mod host;
mod implied;
mod index;
mod marks;
pub mod names;
mod namesakes;
mod outline;
pub mod spaces;
mod span;
mod stretches;
pub mod syntax;
pub mod text;

pub use dialect::{Dialect, ServedAs};
pub use document::Document;
pub use ends::Elements;
pub use finder::TagFinder;
pub use names::{Name, Names, TagName};
pub use span::Span;
pub use stretches::Stretches;
pub use syntax::{scan, Attribute, Kind, Scanned, Token};
