"""What is on disk of a spider, and what saving would change there."""

import os
from dataclasses import dataclass, field
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from scrapy_templates.picker.session.messages import Json
from scrapy_templates.picker.session.themes import Links
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import ClueCall
from scrapy_templates.saving.template_edit import Home


class SavedTheme(NamedTuple):
    """A theme as it was last read or written."""

    source: str
    links: Links
    # The paging clue that the picker wrote. A reopened spider's own is in ``OpenTheme.kept_paging``.
    paging: ClueCall | None
    # None if the spider computes its template.
    home: Home | None
    has_clues: bool


@dataclass
class SavedSpider:
    name: str
    file: Path
    class_name: str
    is_reopened: bool
    # Whether a reopened spider has THEMES, which it may inherit.
    has_themes: bool = False
    themes: dict[str, SavedTheme] = field(default_factory=dict)

    def is_behind(self, work: Workspace) -> bool:
        """Whether the workspace has anything that the files lack."""
        for theme in work.themes:
            saved = self.themes.get(theme.name)
            if saved is None or (saved.source, saved.links) != (theme.source, theme.links) or theme.draft:
                return True
        return False


class Change(NamedTuple):
    """A file's content before and after saving. ``old`` is None for a new file."""

    old: bytes | None
    new: bytes

    def as_json(self, path: Path) -> Json:
        """A new fixture has no diff: it is a copy of a page, or of the records that the user has seen."""
        name, diff = shown_path(path), ""
        if self.old is not None or path.parent.parent.name != "fixtures":
            old, new = ((each or b"").decode("utf-8-sig", "replace").splitlines() for each in self)
            diff = "\n".join(unified_diff(old, new, name, name, lineterm=""))
        return {"path": name, "status": "new" if self.old is None else "changed", "diff": diff}


class Saving(NamedTuple):
    """What saving would write, what the user should know, and the spider that would then be on disk."""

    changes: dict[Path, Change]
    notes: list[str]
    spider: SavedSpider


def shown_path(path: Path) -> str:
    """A path from the folder in which the picker was started, if it is below that."""
    return os.path.relpath(path) if path.absolute().is_relative_to(Path.cwd()) else str(path)
