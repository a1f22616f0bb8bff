//! What HTML says about elements, by name.

use super::syntax::Token;

/// Defines `Name`, and the spelling of each name.
macro_rules! known_names {
    ($($name:ident)*) => {
        /// A name for which there is a rule of its own. Every other name is `Other`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Name { $($name,)* Other }

        const KNOWN: &[(Name, &str)] = &[$((Name::$name, stringify!($name)),)*];
    };
}

known_names! {
    A Abbr Acronym Address Area Article Aside B Base Basefont Bdi Bdo Big Blink Blockquote Body
    Br Button Caption Center Cite Code Col Colgroup Data Datalist Dd Del Desc Details Dfn Dialog Dir
    Div Dl Dt Em Embed Fieldset Figcaption Figure Font Footer Foreignobject Form Frame H1 H2 H3
    H4 H5 H6 Head Header Hgroup Hr Html I Img Input Ins Kbd Label Legend Li Link Main Mark Math
    Menu Meta Mtext Nav Nobr Ol Optgroup Option P Param Pre Q Rb Rp Rt Ruby S Samp Script
    Section Select Small Source Span Strike Strong Style Sub Summary Sup Svg Table Tbody Td
    Template Textarea Tfoot Th Thead Time Title Tr Track Tt U Ul Var Wbr Xmp
}

/// A set of names, written as `names![Td Th]`.
macro_rules! names {
    ($($name:ident)*) => {
        $crate::markup::Names::of(&[$($crate::markup::Name::$name),*])
    };
}
pub(super) use names;

/// These hold no tags and no entities, and their text is not part of the page's text.
pub const RAW_TEXT: Names = names![Script Style];
/// These hold no tags either, but their text is part of the page's text.
pub const SHOWN_TEXT: Names = names![Title Textarea Xmp];
pub const TEXT_ONLY: Names = RAW_TEXT.with(SHOWN_TEXT);
/// These have no content and no end tag.
pub const VOID: Names = names![
    Area Base Basefont Br Col Embed Frame Hr Img Input Link Meta Param Source Track Wbr
];
/// Their tags put no space between words.
pub const INLINE: Names = names![
    A Abbr Acronym B Bdi Bdo Big Blink Cite Code Data Del Dfn Em Font I Ins Kbd Label Mark Nobr
    Q S Samp Small Span Strike Strong Sub Sup Time Tt U Var Wbr
];
/// Their tags end a line of text, and an unclosed paragraph.
pub const BLOCK: Names = names![
    Address Article Aside Blockquote Body Caption Center Dd Details Dialog Dir Div Dl Dt
    Fieldset Figcaption Figure Footer Form H1 H2 H3 H4 H5 H6 Head Header Hgroup Hr Html Legend
    Li Main Menu Nav Ol P Pre Section Summary Table Tbody Td Tfoot Th Thead Tr Ul
];
pub const CELLS: Names = names![Td Th Dt Dd];
pub const HEADINGS: Names = names![H1 H2 H3 H4 H5 H6];
/// An inline element does not reach from one of these into the next, whatever its end tag says.
pub const ITEMS: Names = CELLS.with(names![Li Tr]);
const OTHER_HTML_ELEMENTS: &str = "audio button canvas colgroup datalist frameset iframe map \
    meter noframes noscript object optgroup option output \
    picture progress rp rt ruby search select slot template \
    video";

/// Whether HTML has an element of this name, which is in lower case.
pub fn is_html_element(name: &str) -> bool {
    let has_rules = TEXT_ONLY.with(VOID).with(INLINE).with(BLOCK);
    has_rules.contains(Name::of(name.as_bytes()))
        || OTHER_HTML_ELEMENTS.split(' ').any(|other| other == name)
}

impl Name {
    /// How many there are, with `Other`.
    pub const COUNT: usize = Name::Other as usize + 1;

    /// How many bytes a known name has.
    #[inline]
    pub(super) fn length(self) -> Option<usize> {
        KNOWN.get(self as usize).map(|(_, spelling)| spelling.len())
    }

    /// The name of fewer than eight bytes that has this key.
    #[inline]
    pub(super) fn with_key(key: u64) -> Name {
        let name = BY_SLOT[slot_of(key)];
        if KEYS[name as usize] == key {
            name
        } else {
            Name::Other
        }
    }

    /// The name that is spelled so, in any letter case.
    pub fn of(written: &[u8]) -> Name {
        let key = key_of(written);
        let name = BY_SLOT[slot_of(key)];
        let is_spelled_so = match written.len() {
            0..KEY_LENGTH => KEYS[name as usize] == key && written.last() != Some(&0),
            _ => KNOWN
                .get(name as usize)
                .is_some_and(|(_, known)| known.as_bytes().eq_ignore_ascii_case(written)),
        };
        if is_spelled_so {
            name
        } else {
            Name::Other
        }
    }
}

/// How many bytes of a name go into its key.
const KEY_LENGTH: usize = 8;
const SLOT_BITS: u32 = 10;
/// Any number will do that gives each known name a slot of its own. The build checks that.
const MULTIPLIER: u64 = 0x1f10_e7fd_7b4a_1f09;

/// The start of a name in lower case, as one number.
const fn key_of(written: &[u8]) -> u64 {
    let mut key = 0;
    let mut index = 0;
    while index < written.len() && index < KEY_LENGTH {
        key |= (written[index].to_ascii_lowercase() as u64) << (8 * index);
        index += 1;
    }
    key
}

const fn slot_of(key: u64) -> usize {
    (key.wrapping_mul(MULTIPLIER) >> (u64::BITS - SLOT_BITS)) as usize
}

static KEYS: [u64; Name::COUNT] = {
    let mut keys = [0; Name::COUNT];
    let mut index = 0;
    while index < KNOWN.len() {
        keys[index] = key_of(KNOWN[index].1.as_bytes());
        index += 1;
    }
    keys
};

static BY_SLOT: [Name; 1 << SLOT_BITS] = {
    let mut slots = [Name::Other; 1 << SLOT_BITS];
    let mut index = 0;
    while index < KNOWN.len() {
        let (name, spelling) = KNOWN[index];
        let slot = slot_of(key_of(spelling.as_bytes()));
        assert!(
            matches!(slots[slot], Name::Other),
            "two names share a slot: change MULTIPLIER"
        );
        slots[slot] = name;
        index += 1;
    }
    slots
};

/// A set of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Names([u64; 2]);

impl Names {
    pub const ALL: Names = Names([u64::MAX; 2]);

    pub const fn of(names: &[Name]) -> Names {
        let mut bits = [0; 2];
        let mut index = 0;
        while index < names.len() {
            let number = names[index] as usize;
            bits[number / 64] |= 1 << (number % 64);
            index += 1;
        }
        Names(bits)
    }

    pub const fn with(self, other: Names) -> Names {
        Names([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    pub const fn without(self, other: Names) -> Names {
        Names([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    #[inline]
    pub const fn contains(self, name: Name) -> bool {
        let number = name as usize;
        self.0[number / 64] >> (number % 64) & 1 != 0
    }
}

/// Any name, known or not, as it is compared: only ASCII names ignore letter case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TagName {
    known: Name,
    /// The folded spelling, if the name is not a known one.
    other: Vec<u8>,
}

impl TagName {
    pub fn new(written: &[u8]) -> TagName {
        let known = Name::of(written);
        let other = match known {
            Name::Other if written.is_ascii() => written.to_ascii_lowercase(),
            Name::Other => written.to_vec(),
            _ => Vec::new(),
        };
        TagName { known, other }
    }

    /// The name of a tag in `text`.
    #[inline]
    pub fn of(text: &[u8], tag: &Token) -> TagName {
        match tag.name {
            Name::Other => TagName::new(tag.written_name(text)),
            known => known.into(),
        }
    }

    pub fn known(&self) -> Name {
        self.known
    }

    /// Whether a tag in `text` has this name.
    #[inline]
    pub fn matches(&self, text: &[u8], tag: &Token) -> bool {
        tag.name == self.known
            && (self.known != Name::Other || folds_to(tag.written_name(text), &self.other))
    }
}

impl From<Name> for TagName {
    fn from(known: Name) -> TagName {
        TagName {
            known,
            other: Vec::new(),
        }
    }
}

/// Whether a name as it is written is this folded name.
#[inline]
pub fn folds_to(written: &[u8], folded: &[u8]) -> bool {
    let is_alike =
        |(&byte, &wanted): (&u8, &u8)| byte == wanted || byte.to_ascii_lowercase() == wanted;
    written.len() == folded.len() && written.iter().zip(folded).all(is_alike)
}
