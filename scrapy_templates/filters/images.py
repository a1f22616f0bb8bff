"""The srcset filter, which reads a list of image candidates as the HTML standard does."""

import re

from .unreadable import Unreadable

# A URL runs to the next white space, so it may hold commas. A comma at its end parts it from the next.
_URL = re.compile(r"[\s,]*(\S*)")
_SIZE = re.compile(r"(?P<size>\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})(?P<unit>[wx])(?:\s+\d+h)?", re.IGNORECASE)


def largest_image(srcset: str) -> str:
    """The URL of the widest or densest candidate. One with no size is "1x"."""
    sizes: dict[str, list[tuple[float, str]]] = {"w": [], "x": []}
    for url, descriptor in srcset_candidates(srcset):
        size = _SIZE.fullmatch(descriptor or "1x")
        if size is None:
            raise Unreadable(f'"{descriptor[:40]}" is no size such as "900w" or "2x"')
        sizes[size["unit"].lower()].append((float(size["size"]), url))
    if sizes["w"] and any(density > 1 for density, _ in sizes["x"]):
        raise Unreadable("it mixes widths and densities")
    candidates = sizes["w"] or sizes["x"]
    if not candidates:
        raise Unreadable("it holds no URL")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def srcset_candidates(srcset: str) -> list[tuple[str, str]]:
    """Each URL with its descriptor, which may be empty."""
    candidates, position = [], 0
    while (found := _URL.match(srcset, position)) and found[1]:
        url, position, descriptor = found[1], found.end(), ""
        if not url.endswith(","):
            comma = srcset.find(",", position)
            end = len(srcset) if comma < 0 else comma
            descriptor, position = srcset[position:end].strip(), end
        candidates.append((url.rstrip(","), descriptor))
    return candidates
