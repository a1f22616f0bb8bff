"""Which of a page's elements and attributes the copy keeps."""

import re

from ...markup.names import HTML_ELEMENTS

# These run, load or redirect, and show nothing.
UNSEEN = frozenset({"script", "meta", "base", "link", "param", "track"})
_FRAMES = frozenset({"iframe", "frame", "frameset", "object", "embed"})
# A browser reads the inside of these as text, or draws none of it.
_UNPARSED = frozenset({"noframes", "xmp", "canvas"})
_SVG = (
    "svg g defs symbol use image path rect circle ellipse line polyline polygon text tspan textpath desc "
    "lineargradient radialgradient stop pattern clippath mask marker filter foreignobject switch "
    "feblend fecolormatrix fecomposite fedropshadow feflood fegaussianblur femerge femergenode feoffset"
)
_MATHML = (
    "math mi mn mo ms mtext mrow mfrac msqrt mroot msub msup msubsup mtable mtr mtd semantics annotation"
)
# Those that "/>" closes.
FOREIGN = frozenset(f"{_SVG} {_MATHML}".split())
_KEPT_ELEMENTS = (HTML_ELEMENTS | FOREIGN) - UNSEEN - _FRAMES - _UNPARSED
_CUSTOM_ELEMENT = re.compile(r"(?!x-)[a-z][a-z0-9]*-[a-z0-9-]*")
CONTROLS = frozenset({"button", "fieldset", "input", "output", "select", "textarea"})

# Style sheets select by attributes of any name, so only those that do something are left out.
_ACTIVE_ATTRIBUTES = (
    # They load or lead somewhere.
    "action attributionsrc background cite href imagesrcset longdesc manifest ping poster src srcdoc srcset "
    "download target usemap "
    # They take the keyboard or the pointer.
    "accesskey autofocus autoplay command commandfor contenteditable controls disabled draggable for inert "
    "interestfor popovertarget tabindex "
    # <img name="body"> would take the place of document.body for the picker's own script.
    "name"
)
_DROPPED_ATTRIBUTES = frozenset(_ACTIVE_ATTRIBUTES.split())
_DROPPED_PREFIXES = ("on", "form", "shadowroot", "data-picker")
_PLAIN_NAME = re.compile(r"[a-z_][a-z0-9_.-]*")


def keeps_element(name: str) -> bool:
    return name in _KEPT_ELEMENTS or bool(_CUSTOM_ELEMENT.fullmatch(name))


def keeps_attribute(name: str) -> bool:
    is_dropped = name in _DROPPED_ATTRIBUTES or name.startswith(_DROPPED_PREFIXES)
    return not is_dropped and bool(_PLAIN_NAME.fullmatch(name))
