"""Writes the copy of a page, in which each element has the offset of its tag in the page's text."""

import re
from collections.abc import Iterator

from ...markup import Page, Token, name_of, scan
from ...markup.halves import whole_characters
from ...markup.names import VOID
from ...report.rebuilding import RebuiltPage, decoded_attributes, inert_name, opening_tag
from .css import rewrite_css
from .images import late_background, picture_addresses
from .resources import Resources, ResourceUrl
from .vocabulary import CONTROLS, FOREIGN, UNSEEN, keeps_attribute, keeps_element

_DOCTYPE = re.compile(r"""<!doctype[\w\s"'/:.+-]*>""", re.IGNORECASE | re.ASCII)
# It is allowed anywhere and shows nothing, and it keeps selectors such as ":nth-child(2)" true.
_PLACEHOLDER = "<template></template>"
# Where scripts are off, a browser loads every picture at once, which on a long list is thousands.
# So later pictures have "data-picker-src", and static/stage/pictures.js loads them as they come near.
_PICTURES_LOADED_AT_ONCE = 12
_BLANK_PICTURE = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'/>"
_LAZY_CLASS = re.compile(r"(?<!\S)lazyload(?!\S)")


def copy_of(page: Page, resource_url: ResourceUrl) -> str:
    """Return a document that looks like the page, and loads only the URLs that ``resource_url`` gives."""
    dialect = page.document.dialect
    copy = _XmlCopy(page.text, dialect) if dialect.is_xml else _HtmlCopy(page, resource_url)
    return whole_characters(str(copy))


class _XmlCopy(RebuiltPage):
    """A feed or the like, whose elements are drawn as nested boxes with their names."""

    def __str__(self) -> str:
        return f"<!doctype html><html data-picker-copy>{super().__str__()}"

    def _tag(self, tag: Token) -> Iterator[str]:
        name = inert_name(name_of(tag))
        if not tag["closing"]:
            yield opening_tag(name, {"data-picker-start": str(tag.start()), "data-picker-xml": tag["name"]})
        if tag["closing"] or tag["empty"]:
            yield f"</{name}>"


class _HtmlCopy(RebuiltPage):
    def __init__(self, page: Page, resource_url: ResourceUrl) -> None:
        super().__init__(page.text, page.document.dialect)
        self._resources = Resources(page.base, resource_url)
        self._pictures = 0
        self._has_form = False

    def __str__(self) -> str:
        # A browser adds the attributes of the page's own <html> to this one.
        copy = super().__str__().removeprefix("\ufeff")
        return f"{self._doctype()}<html data-picker-copy>{copy}"

    def _doctype(self) -> str:
        """The page's doctype, which decides whether it is laid out in quirks mode."""
        for text, token in scan(self._markup):
            if token is None or token["name"] or text.strip("\ufeff \t\r\n\f"):
                break
            if _DOCTYPE.fullmatch(token[0]):
                return token[0]
        return ""

    def _tag(self, tag: Token) -> Iterator[str]:
        name = name_of(tag)
        own = name if keeps_element(name) else inert_name(name)
        if tag["closing"]:
            if name not in UNSEEN and name != "style":
                yield f"</{own}>"
            return
        found = decoded_attributes(tag)
        if name == "style":
            yield self._style(tag, found)
        elif name in UNSEEN:
            yield self._link(found) if name == "link" else _PLACEHOLDER
        else:
            values = {"data-picker-start": str(tag.start()), **self._attributes(name, found)}
            closes_itself = bool(tag["empty"]) and (name in FOREIGN or name == "a")
            yield opening_tag(own, values, ["/"] if closes_itself else [])
            # Left open, a title or textarea would take the rest of the page for its text.
            holds_no_text = name in ("title", "textarea") and not self._text_inside(tag)
            if holds_no_text or (own != name and (name in VOID or tag["empty"])):
                yield f"</{own}>"

    def _css(self, css: str) -> str:
        return rewrite_css(css, self._resources.base, self._resources.resource_url)

    def _style(self, tag: Token, found: dict[str, str]) -> str:
        css = self._text_inside(tag).replace("<![CDATA[", "").replace("]]>", "").replace("<!--", "")
        # No tag can start in it, even inside an <svg>. The "<" of "(width < 40em)" starts none.
        css = re.sub(r"<(?=[a-zA-Z/!?])", r"\\3c ", self._css(css))
        kept = {key: value for key, value in found.items() if key in ("media", "type")}
        return f"{opening_tag('style', kept)}{css}</style>"

    def _link(self, found: dict[str, str]) -> str:
        """A style sheet's link, also where a script would have switched it on."""
        kinds = found.get("rel", "").lower().split()
        is_switched_on = "onload" in found
        is_preloaded = "preload" in kinds and found.get("as") == "style" and is_switched_on
        is_sheet = "stylesheet" in kinds and "alternate" not in kinds and "disabled" not in found
        if not (is_sheet or is_preloaded):
            return _PLACEHOLDER
        address = self._resources.served(found.get("href") or found.get("data-href", ""))
        if not address or address.startswith("#"):
            return _PLACEHOLDER
        media = "all" if "media" in found.get("onload", "") else found.get("media", "all")
        return opening_tag("link", {"rel": "stylesheet", "href": address, "media": media})

    def _attributes(self, name: str, found: dict[str, str]) -> dict[str, str]:
        kept = {key: value for key, value in found.items() if keeps_attribute(key)}
        if background := late_background(found):
            kept["style"] = kept.get("style", "") + background
        for key, value in kept.items():
            # In an SVG picture, attributes such as "fill" are CSS too.
            if "(" in value and (key == "style" or name in FOREIGN):
                kept[key] = self._css(value)
        if "lazyload" in kept.get("class", ""):
            kept["class"] = _LAZY_CLASS.sub("lazyloaded", kept["class"])
        if name == "form":
            self._has_form = True
        elif name == "img" and self._has_form and kept.get("id", "").isalpha():
            del kept["id"]  # <img id="children"> would take the place of its form's property.
        return kept | self._addresses(name, found) | _disarming(name, found)

    def _addresses(self, name: str, found: dict[str, str]) -> dict[str, str]:
        """The attributes by which an element loads a picture."""
        if name == "img" or (name == "source" and "src" not in found):
            addresses = picture_addresses(found, self._resources)
            self._pictures += name == "img"
            if self._pictures <= _PICTURES_LOADED_AT_ONCE or not addresses:
                return addresses
            waiting = {f"data-picker-{key}": value for key, value in addresses.items()}
            return {**waiting, "src": _BLANK_PICTURE} if name == "img" else waiting
        link = found.get("href") or found.get("xlink:href", "")
        if name in FOREIGN and name != "image":
            # A browser takes a shape from another file only on the copy's own origin, which resources lack.
            return {"href": link} if link.startswith("#") else {}
        key = {"image": "href", "video": "poster", "input": "src"}.get(name, "background")
        address = self._resources.served(link if key == "href" else found.get(key, ""))
        return {key: address} if address and not address.startswith("#") else {}


def _disarming(name: str, found: dict[str, str]) -> dict[str, str]:
    """The attributes with which a link or a control keeps its look, and does nothing."""
    if name == "a" and "href" in found:
        return {"href": "#", "tabindex": "-1", "draggable": "false"}
    if name in CONTROLS:
        # A control that belongs to no form cannot send one.
        return {"form": "", "tabindex": "-1", "readonly": "", "autocomplete": "off"}
    return {}
