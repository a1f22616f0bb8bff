"""The opcodes by name.

Each entry takes an ``Arguments`` and returns an ``Opcode``, which is later called with a scope and a run.
To add an opcode, write such a class, list it in ``OPCODES``, and describe it in docs/frames.md.
"""

from collections.abc import Callable

from ..arguments import Arguments
from ..run import Opcode
from .callback import Callback
from .control import Bogus, For, HitLoop, Trace
from .elements import TakeLink, container, holder, named_tag
from .function import Function
from .paging import FindNext, ReadCount
from .scaffold_lists import cell, row
from .starts import Html, TidyXml
from .strings import Regex, Residue, body, data
from .template import NextMatch
from .xpath import XPath

STARTS: dict[str, Callable[[Arguments], Opcode]] = {"HTML": Html, "TidyXML": TidyXml}
OPCODES: dict[str, Callable[[Arguments], Opcode]] = {
    **dict.fromkeys(["TABLE", "DL", "FORM"], container),
    "TR": row,
    **dict.fromkeys(["TD", "TH"], cell),
    **dict.fromkeys(["DT", "DD", "DIV"], holder),
    "TAG": named_tag,
    "A": TakeLink,
    "AN": TakeLink,
    "BODY": body,
    "DATA": data,
    "REGEX": Regex,
    "F": Function,
    "RESIDUE": Residue,
    "COUNT": ReadCount,
    "NEXT": FindNext,
    "XPath": XPath,
    "FOR": For,
    "HIT*": HitLoop,
    "HIT": HitLoop,
    "BOGUS": Bogus,
    "TRACE": Trace,
    "CALLBACK": Callback,
    "TEMPLATE": NextMatch,
}
