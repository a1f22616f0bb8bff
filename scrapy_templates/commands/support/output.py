"""``-o FILE``, which never replaces a file, and ``-O FILE``, which may."""

from __future__ import annotations

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import NamedTuple

from scrapy_templates.commands.support.status import say
from scrapy_templates.errors import TemplatesError, inert


class Output(NamedTuple):
    """Where a command writes its text: a file, or ``-`` for standard output."""

    name: str = "-"
    may_replace: bool = False

    @property
    def is_file(self) -> bool:
        return self.name != "-"

    def numbered(self, number: int) -> Output:
        """Return the output for one of several results: ``product.html`` gives ``product-2.html``."""
        path = Path(self.name)
        return self._replace(name=str(path.with_stem(f"{path.stem}-{number}"))) if self.is_file else self

    def check(self) -> None:
        """Raise if the file may not be written. Call it before the long work."""
        if self.is_file and Path(self.name).is_dir():
            raise TemplatesError(f'cannot write to "{self.name}"; it is a folder')
        if self.is_file and not self.may_replace and Path(self.name).exists():
            raise TemplatesError(f'"{self.name}" exists; use -O in place of -o to replace it')

    def write(self, text: str) -> None:
        """Write the text as UTF-8, with a line break at its end."""
        text = text.removesuffix("\n") + "\n"
        if self.is_file:
            Path(self.name).parent.mkdir(parents=True, exist_ok=True)
            data = text.encode()
            with open(self.name, "wb" if self.may_replace else "xb") as file:
                file.write(data)
            say(f"wrote {self.name}")
        elif sys.stdout.isatty():
            print(inert(text), end="")
        else:  # A template file is UTF-8, whatever the locale.
            sys.stdout.buffer.write(text.encode())
            sys.stdout.buffer.flush()


def add_output(parser: ArgumentParser, what: str) -> None:
    """Add ``-o`` and ``-O``, which set ``options.output``. ``what`` names the content in the help."""
    parser.set_defaults(output=Output())
    add = parser.add_mutually_exclusive_group().add_argument
    add("-o", "--output", type=Output, metavar="FILE", help=f"write {what} to a new file")
    add(
        "-O",
        "--overwrite-output",
        dest="output",
        type=lambda name: Output(name, may_replace=True),
        metavar="FILE",
        help="the same, but replace the file if it exists",
    )
