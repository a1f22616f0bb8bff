"""Finds the tag of a page that is most like a tag of a template, and says how it differs."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import islice

from ...markup import Page, Span, Token, attributes, collapse, decode_attribute, name_of, scan, text_of
from ..syntax.nodes import Element, Text
from .fitting import value_fits

_MOST_COMPARED = 5000
_LONGEST_COMPARED = 200
# The name alone is enough to be shown; another tag needs attributes that are much alike.
_SAME_NAME, _LEAST_SCORE = 0.6, 0.55


def closest_tag(page: Page, element: Element, span: Span) -> Token | None:
    """A tag with the element's own ``id``, or else the likest in name, attributes and text."""
    if same_id := tag_with_same_id(page, element, span):
        return same_id
    likeness, words = cache(_likeness), words_of(element).casefold()
    best, best_score = None, _LEAST_SCORE
    for tag in islice(_candidates(page, element, span), _MOST_COMPARED):
        found = attributes(tag)
        score = _SAME_NAME * (name_of(tag) == element.name)
        for attribute in element.attributes:
            if attribute.name in found:
                value = found[attribute.name][:_LONGEST_COMPARED]
                fits = set(attribute.words).issubset(value.split())
                share = 1.0 if fits else likeness(" ".join(attribute.words), value)
                score += share / len(element.attributes)
        if words and score > _LEAST_SCORE:
            text = text_of(with_text(page, tag)).casefold()
            score += 2 * likeness(words, text[: 2 * len(words)])
        if score > best_score:
            best, best_score = tag, score
    return best


def tag_with_same_id(page: Page, element: Element, span: Span) -> Token | None:
    ids = [" ".join(each.words) for each in element.attributes if each.name == "id" and each.is_plain]
    if not (ids and ids[0] and ids[0] in page.text):
        return None
    for tag in _opening_tags(page, span):
        if ids[0] in tag[0] and attributes(tag).get("id", "").strip() == ids[0]:
            return tag
    return None


def differences(element: Element, tag: Token) -> list[str]:
    """What keeps a page's tag from fitting the template's, each as a phrase that follows "It"."""
    phrases = []
    if name_of(tag) != element.name:
        phrases.append(f"is <{name_of(tag)}>, not <{element.name}>")
    found = attributes(tag)
    for attribute in element.attributes:
        if attribute.name not in found:
            phrases.append(f"has no {attribute.name}")
        elif value_fits(attribute, found[attribute.name]):
            continue
        elif attribute.name == "class" and attribute.is_plain:
            own = decode_attribute(found["class"]).split()
            phrases += [f'lacks the class word "{word}"' for word in attribute.words if word not in own]
        else:
            phrases.append(f"has another {attribute.name}")
    return phrases


def words_of(element: Element) -> str:
    """The literal text directly inside a template's pair."""
    words: list[str] = []
    for node in element.content or ():
        if isinstance(node, Text):
            words += [part for part in node.parts if isinstance(part, str)]
    return collapse(" ".join(words))


def with_text(page: Page, tag: Token) -> str:
    """A tag with the start of its element's content."""
    limit = min(tag.end() + 2 * _LONGEST_COMPARED, len(page.text))
    end = page.elements.end(name_of(tag), tag, len(page.text))
    return page.text[tag.start() : min(end[1] if end else tag.end(), limit)]


def _candidates(page: Page, element: Element, span: Span) -> Iterator[Token]:
    """Tags that share the element's name or a word of its attributes. A tag that repeats counts once."""
    words = [word for attribute in element.attributes for word in attribute.words]
    text_matters, seen = bool(words_of(element)), set[str]()
    for tag in _opening_tags(page, span):
        if tag[0] not in seen and (name_of(tag) == element.name or any(word in tag[0] for word in words)):
            if not text_matters:
                seen.add(tag[0])
            yield tag


def _opening_tags(page: Page, span: Span) -> Iterator[Token]:
    for _, tag in scan(page.text, *span):
        if tag and tag["name"] and not tag["closing"]:
            yield tag


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:_LONGEST_COMPARED], other[:_LONGEST_COMPARED]).ratio()
