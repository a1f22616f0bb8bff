"""Finds and decodes the JSON in a page. Nothing is ever evaluated.

``data_in`` is the way in. It gives each ``Source``, whose value is plain dicts and lists. Those values are
shared between callers and may be cyclic, so a caller must not change them, and must not walk them blindly.
"""

from .body import is_json_page
from .index import data_in
from .keys import spells_keys
from .linked import LinkedNodes
from .literals import read_lenient
from .markup_strings import markup_in_json
from .sources import Broken, Kind, Source
from .values import Number

__all__ = [
    "Broken",
    "Kind",
    "LinkedNodes",
    "Number",
    "Source",
    "data_in",
    "is_json_page",
    "markup_in_json",
    "read_lenient",
    "spells_keys",
]
