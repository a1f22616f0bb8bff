//! Reading markup: tags, attributes, text, and where elements end.

pub mod characters;
pub mod entities;
pub mod host;
pub mod spaces;
pub mod text;
mod dialect;
mod document;
mod endings;
mod ends;
mod finder;
mod implied;
mod index;
pub mod names;
mod namesakes;
mod outline;
mod span;
mod stretches;
pub mod syntax;

pub use dialect::{Dialect, ServedAs};
pub use document::Document;
pub use ends::Elements;
pub use finder::TagFinder;
pub use names::{Name, Names, TagName};
pub use span::Span;
pub use stretches::Stretches;
pub use syntax::{scan, Attribute, Kind, Scanned, Token};
