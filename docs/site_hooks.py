"""Brings the files that live outside docs/ into the MkDocs site, and points their links at the copies."""

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
# Each file's path in the repository, and its name in the site.
OUTSIDE = {
    "README.md": "index.md",
    "CONTRIBUTING.md": "contributing.md",
    "LICENSE": "LICENSE.txt",
    "example_project/README.md": "example-project.md",
    "example_project/setup.py": "example-setup.txt",
}
_RELATIVE_LINK = re.compile(r"(?<=\]\()[\w./-]+(?=[)#])")


def on_files(files: Any, config: Any) -> Any:
    for path, name in OUTSIDE.items():
        files.append(File.generated(config, name, abs_src_path=str(ROOT / path)))
    return files


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    folder = Path(page.file.abs_src_path).parent.relative_to(ROOT).as_posix()

    def in_site(link: re.Match[str]) -> str:
        path = posixpath.normpath(f"{folder}/{link[0]}")
        return OUTSIDE.get(path, path.removeprefix("docs/"))

    return _RELATIVE_LINK.sub(in_site, markdown)
