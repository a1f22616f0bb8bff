//! Whether a page is HTML or XML, and which of its elements therefore hold text in place of tags.

use std::cell::{Cell, OnceCell};

use memchr::{memchr, memchr2, memchr_iter, memmem};

use super::names::{is_html_element, SHOWN_TEXT};
use super::syntax::{skip_spaces, starts_with_name};
use super::{Name, Span};

const FEEDS: [&str; 6] = ["rss", "feed", "rdf:rdf", "urlset", "sitemapindex", "opml"];
/// How many characters from the end of a page the end tag of its root is sought.
const TAIL: usize = 512;

/// What the server or the caller says that a page is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ServedAs {
    Html,
    Xml,
    #[default]
    Unknown,
}

/// The rules by which one text is read. Nothing is worked out until a tag makes it matter.
///
/// Every call must be given the same text.
#[derive(Default)]
pub struct Dialect {
    served_as: ServedAs,
    /// The text may be cut from a larger page of either kind.
    is_excerpt: bool,
    is_xml: OnceCell<bool>,
    root: OnceCell<String>,
    svg_tags: OnceCell<Vec<usize>>,
    /// For style, title, textarea and xmp: from where the last search for the end tag started, to what it found.
    end_tags: [Cell<Option<Span>>; 4],
}

impl Dialect {
    /// The dialect of a whole page.
    pub fn new(served_as: ServedAs) -> Dialect {
        Dialect {
            served_as,
            ..Dialect::default()
        }
    }

    /// The dialect of a text that may be cut from a larger page.
    pub fn excerpt() -> Dialect {
        Dialect {
            is_excerpt: true,
            ..Dialect::default()
        }
    }

    /// Whether the page keeps XML's rules. XHTML does only if it was served as XML, as in a browser.
    pub fn is_xml(&self, text: &[u8]) -> bool {
        *self
            .is_xml
            .get_or_init(|| self.served_as == ServedAs::Xml || self.looks_like_xml(text))
    }

    fn looks_like_xml(&self, text: &[u8]) -> bool {
        let root = self.root(text);
        if root == "html" || FEEDS.contains(&root) {
            return root != "html";
        }
        let is_html_name = is_html_element(root);
        if has_xml_declaration(text) {
            return !(is_html_name && self.served_as == ServedAs::Html);
        }
        // A name with a hyphen is that of a custom element.
        if self.is_excerpt || is_html_name || root.contains('-') {
            return false;
        }
        tail_of(text).to_lowercase().contains(&format!("</{root}>"))
    }

    /// The name of the first element; "html" after HTML's doctype.
    fn root(&self, text: &[u8]) -> &str {
        self.root
            .get_or_init(|| first_element(text).unwrap_or_else(|| "html".to_owned()))
    }

    /// Where tags count again, after an opening tag of a `TEXT_ONLY` name that ends at `start`.
    pub fn end_of_text(&self, text: &[u8], name: Name, start: usize) -> usize {
        if self.is_xml(text) {
            return start;
        }
        if name == Name::Script {
            return end_of_script(text, start);
        }
        let end = self.next_end_tag(text, name, start);
        // A browser would take the rest of the page for the text of a title that is never closed.
        if end == text.len() && SHOWN_TEXT.contains(name) {
            return start;
        }
        if name == Name::Title
            && memchr(b'<', &text[start..end]).is_some()
            && !self.is_page_title(text, start)
        {
            return start;
        }
        end
    }

    /// Where the next end tag of this name starts, or the end of the text if there is none.
    fn next_end_tag(&self, text: &[u8], name: Name, start: usize) -> usize {
        let (last_search, end_tag): (_, &[u8]) = match name {
            Name::Style => (&self.end_tags[0], b"</style"),
            Name::Title => (&self.end_tags[1], b"</title"),
            Name::Textarea => (&self.end_tags[2], b"</textarea"),
            _ => (&self.end_tags[3], b"</xmp"),
        };
        if let Some(known) = last_search
            .get()
            .filter(|known| (known.start..=known.end).contains(&start))
        {
            return known.end;
        }
        let rest = &text[start..];
        let length = memchr_iter(b'<', rest).find(|&at| starts_with_name(&rest[at..], end_tag));
        let end = start + length.unwrap_or(rest.len());
        last_search.set(Some(Span::new(start, end)));
        end
    }

    /// Tells HTML's title from that of an SVG picture, or of a feed's item, which may hold markup.
    fn is_page_title(&self, text: &[u8], start: usize) -> bool {
        let holds_cdata = text[skip_spaces(text, start)..].starts_with(b"<![CDATA[");
        if holds_cdata || (self.is_excerpt && !matches!(self.root(text), "html" | "head")) {
            return false;
        }
        let svg_tags = self.svg_tags.get_or_init(|| {
            memchr_iter(b'<', text)
                .filter(|&at| starts_with_svg_tag(&text[at..]))
                .collect()
        });
        let before = &svg_tags[..svg_tags.partition_point(|&at| at <= start)];
        before
            .last()
            .is_none_or(|&at| text[at..].starts_with(b"</"))
    }
}

/// Where a script ends.
///
/// Between "<!--" and "-->" a script may write a whole other script, whose end tag does not count.
fn end_of_script(text: &[u8], mut at: usize) -> usize {
    let mut in_comment = false;
    let mut in_inner_script = false;
    loop {
        let rest = &text[at..];
        let Some(distance) = (if in_comment {
            memchr2(b'<', b'>', rest)
        } else {
            memchr(b'<', rest)
        }) else {
            return text.len();
        };
        at += distance;
        let mark = &text[at..];
        if mark.starts_with(b">") && text[..at].ends_with(b"--") {
            in_comment = false;
            in_inner_script = false;
        } else if mark.starts_with(b"<!--") {
            in_comment = true;
        } else if in_comment && starts_with_name(mark, b"<script") {
            in_inner_script = true;
        } else if starts_with_name(mark, b"</script") {
            if !in_inner_script {
                return at;
            }
            in_inner_script = false;
        }
        at += 1;
    }
}

/// Whether a text starts with a tag that opens or closes an SVG picture, which `<svg/>` does not.
fn starts_with_svg_tag(text: &[u8]) -> bool {
    (starts_with_name(text, b"<svg") || starts_with_name(text, b"</svg"))
        && memchr2(b'<', b'>', &text[1..]).is_none_or(|at| !text[at..].starts_with(b"/>"))
}

fn has_xml_declaration(text: &[u8]) -> bool {
    let Some(at) = memchr(b'<', text).filter(|&at| text[at..].starts_with(b"<?xml")) else {
        return false;
    };
    characters(&text[..at]).all(|each| is_space(each) || each == '\u{feff}')
        && characters(&text[at + "<?xml".len()..])
            .next()
            .is_some_and(is_space)
}

/// The name of the first element in lower case, or None if there is none or HTML's doctype comes first.
fn first_element(mut text: &[u8]) -> Option<String> {
    loop {
        text = &text[memchr(b'<', text)? + 1..];
        if let Some(comment) = text.strip_prefix(b"!--") {
            text = &comment[memmem::find(comment, b"-->")?..];
        } else if is_html_doctype(text) {
            return None;
        } else if characters(text)
            .next()
            .is_some_and(|first| first.is_alphabetic() || first == '_')
        {
            let name =
                characters(text).take_while(|&each| !is_space(each) && !"/<>".contains(each));
            return Some(name.collect::<String>().to_lowercase());
        }
    }
}

/// Whether what follows a "<" is HTML's doctype.
fn is_html_doctype(text: &[u8]) -> bool {
    let mut rest = characters(text).map(|each| each.to_ascii_lowercase());
    if !rest.by_ref().take("!doctype".len()).eq("!doctype".chars())
        || !rest.next().is_some_and(is_space)
    {
        return false;
    }
    let mut rest = rest.skip_while(|&each| is_space(each));
    rest.by_ref().take("html".len()).eq("html".chars())
        && !rest
            .next()
            .is_some_and(|next| next.is_alphanumeric() || next == '_')
}

fn tail_of(text: &[u8]) -> String {
    let starts = (0..text.len())
        .rev()
        .filter(|&at| !is_continuation(text[at]));
    characters(&text[starts.take(TAIL).last().unwrap_or(0)..]).collect()
}

/// The characters of a text, decoded only as far as they are asked for.
fn characters(text: &[u8]) -> impl Iterator<Item = char> + '_ {
    text.chunk_by(|_, &next| is_continuation(next))
        .map(|bytes| {
            let decoded = std::str::from_utf8(bytes)
                .ok()
                .and_then(|one| one.chars().next());
            decoded.unwrap_or(char::REPLACEMENT_CHARACTER)
        })
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}
