"""Finds the picture that an element would show once the page's scripts had run."""

from collections.abc import Mapping

from ...filters.images import srcset_candidates
from .resources import Resources

# Where scripts that load pictures late keep the address. It outranks a "src", which is then a placeholder.
_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-echo", "data-cfsrc", "src")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_BACKGROUNDS = ("data-bg", "data-background-image", "data-bg-src")


def picture_addresses(found: Mapping[str, str], resources: Resources) -> dict[str, str]:
    """The ``src`` and ``srcset`` for an ``<img>`` or ``<source>`` with these attributes, if it has any."""
    if found.get("width") in ("0", "1") and found.get("height") in ("0", "1") and "data-src" not in found:
        return {}  # It only counts visitors.
    candidates = []
    for address, size in srcset_candidates(_first_of(_SOURCE_SETS, found)):
        if served := resources.served(address):
            # With a bracket, a browser would part the candidates elsewhere than we did.
            candidates.append(served if "(" in size else f"{served} {size}".strip())
    source = _first_of(_SOURCES, found)
    has_placeholder_set = source != found.get("src", "") and all(c.startswith("data:") for c in candidates)
    addresses = {
        "src": resources.served(source),
        "srcset": None if has_placeholder_set else ", ".join(candidates),
    }
    return {name: value for name, value in addresses.items() if value and not value.startswith("#")}


def late_background(found: Mapping[str, str]) -> str:
    """A declaration for the background that a script would give the element; empty if there is none."""
    address = _first_of(_BACKGROUNDS, found)
    if address.startswith("url("):
        return f";background-image:{address}"
    return f';background-image:url("{address}")' if "/" in address else ""


def _first_of(names: tuple[str, ...], found: Mapping[str, str]) -> str:
    for name in names:
        value = found.get(name, "")
        # A value such as "true" or "{width}.jpg" is a script's setting, and no address.
        is_address = "{" not in value and ("/" in value or "." in value)
        if value.strip() and (is_address or not name.startswith("data-")):
            return value
    return ""
