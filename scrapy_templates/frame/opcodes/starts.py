"""HTML and TidyXML, with the cleaners that come with it."""

from collections.abc import Callable

from ...errors import FrameError
from ...markup import Document, Page, name_of, tags_named
from ...markup.syntax import resume_after
from ..arguments import Arguments
from ..run import Run, call_user
from ..scope import Scope, parse


def remove_scripts(markup: str) -> str:
    """Drop what is in each <script>, with its tags."""
    document, kept, start = Document(markup), [], 0
    while tag := document.find(tags_named("script"), start, len(markup)):
        kept.append(markup[start : tag.start()])
        start = resume_after(tag, len(markup))
    return "".join([*kept, markup[start:]])


def remove_head_gap(markup: str) -> str:
    """Drop what stands between the head and the body, which a parser would move into the body."""
    document, start, head_end = Document(markup), 0, None
    while tag := document.find(tags_named("head", "body"), start, len(markup)):
        start = tag.end()
        if name_of(tag) == "body":
            if head_end and not tag["closing"]:
                return markup[:head_end] + markup[tag.start() :]
            return markup
        head_end = start if tag["closing"] else None
    return markup


CLEANERS = {"remove_scripts": remove_scripts, "remove_head_gap": remove_head_gap}


class Html:
    """``HTML ops``: runs the opcodes on the page as it is written."""

    def __init__(self, arguments: Arguments) -> None:
        self.block = arguments.block()

    def __call__(self, scope: Scope, run: Run) -> None:
        self.block(scope, run)


class TidyXml:
    """``TidyXML *cleaners ops``: runs the opcodes on the tree that parsel makes of the cleaned page."""

    def __init__(self, arguments: Arguments) -> None:
        self.cleaners: list[Callable[[str], str]] = []
        while arguments and not arguments.at_block():
            cleaner = arguments.peek()
            if not (callable(cleaner) or (isinstance(cleaner, str) and cleaner in CLEANERS)):
                arguments.expected('a function, "remove_scripts", "remove_head_gap" or a list of opcodes')
            self.cleaners.append(cleaner if callable(cleaner) else CLEANERS[cleaner])
            arguments.take()
        self.block, self.path = arguments.block(), arguments.path

    def __call__(self, scope: Scope, run: Run) -> None:
        markup = run.page.text
        for cleaner in self.cleaners:
            markup = call_user(cleaner, markup, self.path)
            if not isinstance(markup, str):
                raise FrameError(f"{self.path}: a cleaner must return text, not {type(markup).__name__}")
        # Offsets in markup that a cleaner has changed say nothing about the page.
        tree_span = (0, len(markup)) if markup == run.page.text else None
        self.block(scope.at_node(parse(Page(markup).text), tree_span), run)
