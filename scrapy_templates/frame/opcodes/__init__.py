"""Each opcode is made from its arguments, and then called with a scope and a run."""

from collections.abc import Callable

from ..arguments import Arguments
from ..run import Opcode
from .callback import Callback
from .control import Bogus, For, Hits, Trace
from .elements import Link, container, holder, named_tag
from .function import Function
from .paging import Count, Next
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
    "A": Link,
    "AN": Link,
    "BODY": body,
    "DATA": data,
    "REGEX": Regex,
    "F": Function,
    "RESIDUE": Residue,
    "COUNT": Count,
    "NEXT": Next,
    "XPath": XPath,
    "FOR": For,
    "HIT*": Hits,
    "HIT": Hits,
    "BOGUS": Bogus,
    "TRACE": Trace,
    "CALLBACK": Callback,
    "TEMPLATE": NextMatch,
}
