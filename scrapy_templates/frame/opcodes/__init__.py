"""Each opcode is made from its arguments, and then called with a scope and a run."""

from collections.abc import Callable

from ..arguments import Arguments
from ..run import Opcode
from .callback import Callback
from .control import Bogus, For, Hits, Trace
from .elements import Link, container, holder, named_tag
from .paging import Count, Next
from .starts import Html, TidyXml
from .strings import Body, Data, Regex, Residue
from .template import NextMatch
from .xpath import XPath

STARTS: dict[str, Callable[[Arguments], Opcode]] = {"HTML": Html, "TidyXML": TidyXml}
OPCODES: dict[str, Callable[[Arguments], Opcode]] = {
    **dict.fromkeys(["TABLE", "TR", "DL", "FORM"], container),
    **dict.fromkeys(["TD", "TH", "DT", "DD", "DIV"], holder),
    "TAG": named_tag,
    "A": Link,
    "AN": Link,
    "BODY": Body,
    "DATA": Data,
    "REGEX": Regex,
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
