//! What the engine asks of the Python that it runs in.
//!
//! Letter case follows that Python's version of Unicode, and the entities are those of its `html`
//! module. Asking for them, in place of keeping copies, makes the two engines agree on every version.

use std::ops::Range;
use std::sync::OnceLock;

/// What is known about one character.
pub struct Character {
    /// Two characters are equal, ignoring case, if this is the same for both.
    pub caseless: u32,
    /// As `str.isdigit`.
    pub is_digit: bool,
    /// As `str.casefold`.
    pub casefolded: Vec<u8>,
}

/// An entity as it is written after its "&", and the text that it stands for.
pub struct Entity {
    pub name: Vec<u8>,
    pub text: Vec<u8>,
}

/// The rules by which a value in a script is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Json,
    JavaScript,
}

/// The questions. All but the last are asked once, and only if a page makes them matter.
pub trait Host: Sync {
    /// Every named entity.
    fn named_entities(&self) -> Vec<Entity>;
    /// The text of the entity with each of these numbers.
    fn numbered_entities(&self, numbers: Range<u32>) -> Vec<Vec<u8>>;
    /// Each of these code points.
    fn characters(&self, code_points: Range<u32>) -> Vec<Character>;
    /// The length in bytes of the value that the text starts with, if it starts with one.
    fn length_of_value(&self, text: &[u8], notation: Notation) -> Option<usize>;
}

static HOST: OnceLock<&'static dyn Host> = OnceLock::new();

/// Names the host. The bindings call this when the module is imported.
pub fn install(host: &'static dyn Host) {
    HOST.get_or_init(|| host);
}

/// The installed host.
pub fn host() -> &'static dyn Host {
    *HOST.get().expect("the bindings install a host")
}

/// The answer in `kept`, for which the host is asked the first time.
///
/// It is asked outside the cell's lock. Otherwise a thread that holds Python's lock could wait for
/// the cell, while the thread that is filling the cell waits for Python's lock.
#[inline]
pub fn ask_once<T>(kept: &OnceLock<T>, ask: impl FnOnce(&dyn Host) -> T) -> &T {
    kept.get().unwrap_or_else(|| {
        let answer = ask(host());
        kept.get_or_init(|| answer)
    })
}
