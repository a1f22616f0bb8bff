"""Reads from a regular expression what any match of it must hold.

``(.*?)-.*?<a href=(.*?)>`` takes cubic time to fail on a text with many dashes and no link. Looking for "-",
"<a href=" and ">" first, in that order, gives the same answer in linear time.
"""

import re
from dataclasses import dataclass, field

# The syntax that is understood here. A pattern with any other gets no outline, and is simply searched.
_PIECE = re.compile(
    r"""(?:
        (?P<literal> [^\\\[(){|.^$*+?] | \\[^a-zA-Z0-9] )
      | (?P<other> [.^$] | \\[dDsSwWbBAZnrt] | \[ (?!\^?\]) (?: [^\[\]\\] | \\. )* \] )
      | (?P<lookaround> \(\?<?[=!] )
      | (?P<group> \( (?: \?: | \?P<\w+> | (?![?*]) ) )
      | (?P<close> \) )
      | (?P<bar> \| )
    ) (?P<repeat> (?: [*+?] | \{\d*,?\d*\} ) [?+]? )?""",
    re.VERBOSE | re.DOTALL,
)
_LEADING_WILDCARD = re.compile(r"(?:\.[*+]\??|\((?:\?:|\?P<\w+>)?\.[*+]\??\))(?![*+?{])")


@dataclass(frozen=True)
class Outline:
    """What is known about every match of a pattern."""

    # Texts that every match holds, in this order.
    literals: tuple[str, ...] = ()
    # A pattern that starts with ".*" and does not match where the search begins matches nowhere later.
    starts_with_wildcard: bool = False


@dataclass
class _Group:
    """A group that is being read. The last of its literals is the one that may still grow."""

    is_lookaround: bool = False
    has_alternatives: bool = False
    literals: list[str] = field(default_factory=lambda: [""])


def outline_of(source: str) -> Outline:
    """The outline of a valid pattern whose "." crosses lines. It is empty where it would not help."""
    if ".*" not in source and ".+" not in source:
        return Outline()
    groups, at = [_Group()], 0
    while at < len(source):
        piece = _PIECE.match(source, at)
        if piece is None:
            return Outline()
        _read_piece(piece, groups)
        at = piece.end()
    if groups[0].has_alternatives:
        return Outline()
    return Outline(tuple(filter(None, groups[0].literals)), bool(_LEADING_WILDCARD.match(source)))


def _read_piece(piece: re.Match[str], groups: list[_Group]) -> None:
    """Add one piece of the pattern to the groups that are open."""
    if piece["group"] or piece["lookaround"]:
        groups.append(_Group(is_lookaround=bool(piece["lookaround"])))
    elif piece["close"]:
        closed = groups.pop()
        if not (closed.is_lookaround or closed.has_alternatives or piece["repeat"]):
            groups[-1].literals += closed.literals
        groups[-1].literals.append("")
    elif piece["bar"]:
        groups[-1].has_alternatives = True
    elif piece["literal"] and not piece["repeat"]:
        groups[-1].literals[-1] += piece["literal"][-1]
    else:
        groups[-1].literals.append("")
