//! The links that may lead under certain paths. See `Pattern` in clues/simple.py.

use std::borrow::Cow;

use super::opening_tags;
use crate::markup::{Document, Name, Span};

const BEFORE_HOST: [&[u8]; 3] = [b"https://", b"http://", b"//"];
const NO_WEB_PAGE: [&[u8]; 3] = [b"javascript:", b"mailto:", b"tel:"];

/// The paths that are wanted.
pub struct Wanted {
    /// What a path must start with.
    pub starts: Vec<Vec<u8>>,
    /// The path that a link such as "a.html" is resolved in; None if the page has no web URL.
    pub folder: Option<Vec<u8>>,
}

/// Where each link starts, except those that are plainly well formed and not wanted.
pub fn links_under(document: &Document, wanted: &Wanted) -> Vec<usize> {
    let text = document.text();
    let may_be_wanted = |href: Span| !wanted.rules_out(href.of(text));
    let links = opening_tags(document, &[Name::A, Name::Area]);
    links
        .filter(|tag| tag.attribute(text, b"href").is_some_and(may_be_wanted))
        .map(|tag| tag.start)
        .collect()
}

impl Wanted {
    fn rules_out(&self, href: &[u8]) -> bool {
        if let Some(rest) = NO_WEB_PAGE
            .iter()
            .find_map(|scheme| href.strip_prefix(*scheme))
        {
            // After two slashes, a host would follow, which could be malformed.
            return rest.first().is_some_and(u8::is_ascii_alphanumeric);
        }
        let path = self.path_of(href);
        path.is_some_and(|path| !self.starts.iter().any(|start| path.starts_with(start)))
    }

    /// The path that a link leads to, if that is plain to see.
    fn path_of<'h>(&self, href: &'h [u8]) -> Option<Cow<'h, [u8]>> {
        if let Some(rest) = BEFORE_HOST
            .iter()
            .find_map(|start| href.strip_prefix(*start))
        {
            return plain_path(after_plain_host(rest)?).map(Cow::Borrowed);
        }
        let (folder, path) = (self.folder.as_ref()?, plain_path(href)?);
        match path.first()? {
            b'/' => Some(Cow::Borrowed(path)),
            first if first.is_ascii_alphanumeric() && !path.contains(&b':') => {
                Some([folder, path].concat().into())
            }
            _ => None,
        }
    }
}

/// A link up to its query, if it has nothing there that resolving would change.
fn plain_path(link: &[u8]) -> Option<&[u8]> {
    let path = link.split(|byte| matches!(byte, b'?' | b'#')).next()?;
    let is_plain = !path
        .iter()
        .any(|byte| matches!(byte, 0..=b' ' | b'\\' | b'&' | b';'))
        && !path.windows(2).any(|pair| matches!(pair, b"//" | b"/."));
    is_plain.then_some(path)
}

/// What follows a host and port, if they are spelled in the usual way.
fn after_plain_host(text: &[u8]) -> Option<&[u8]> {
    let (origin, rest) = text.split_at(text.iter().position(|&byte| byte == b'/')?);
    let mut parts = origin.splitn(2, |&byte| byte == b':');
    let is_label = |label: &[u8]| {
        !label.is_empty()
            && label
                .iter()
                .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    let is_plain = parts.next()?.split(|&byte| byte == b'.').all(is_label) && parts.all(is_port);
    is_plain.then_some(rest)
}

fn is_port(digits: &[u8]) -> bool {
    matches!(digits.first(), Some(b'1'..=b'9'))
        && std::str::from_utf8(digits).is_ok_and(|digits| digits.parse::<u16>().is_ok())
}
