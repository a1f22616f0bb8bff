"""The files of a spider: its code, a template for each theme, and fixtures."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from scrapy_templates.crawling.config.themes import DEFAULT
from scrapy_templates.crawling.login.mask import REDACTED, Mask
from scrapy_templates.crawling.login.secrets import secret_values, separate
from scrapy_templates.errors import TemplatesError
from scrapy_templates.saving.fixtures import fixture_folder, new_fixture
from scrapy_templates.saving.plan import SpiderPlan, ThemePlan
from scrapy_templates.saving.redacting import without_secrets
from scrapy_templates.saving.spider_source import spider_source
from scrapy_templates.template import Template

# Such a name is safe as a part of a path, and as Python once "." and "-" are replaced.
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,99}")


def save_spider(
    plan: SpiderPlan, folder: Path, *, replace: bool = False, dry_run: bool = False
) -> dict[Path, bytes]:
    """Write a spider into a folder, and return each file's content by its path, the spider's first.

    With ``dry_run``, nothing is written, and files that exist are no obstacle. Otherwise they are replaced
    only with ``replace``. For any mistake, ``TemplatesError`` is raised before the first file is written.
    """
    files = _files_of(plan, folder)
    if dry_run:
        return files
    existing = [path for path in files if path.exists() or path.is_symlink()]
    if existing and not replace:
        raise TemplatesError(f"{existing[0].relative_to(folder)} exists; choose another name")
    write_files(files, replace=replace)
    return files


def write_files(files: Mapping[Path, bytes], *, replace: bool) -> None:
    """Write a spider's files, of which its code is the first."""
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
    # The spider comes last, since a project fails to load while one lacks its template.
    for path, content in reversed(list(files.items())):
        with path.open("wb" if replace else "xb") as file:
            file.write(content)


def spider_path(name: str, folder: Path, *, in_project: bool) -> Path:
    """Return the file for the spider of this name. Raise ``TemplatesError`` if none can have it."""
    _check_name(name, "spider")
    stem = re.sub(r"\W", "_", name)
    # Scrapy imports a spider's file by its name, and would get another module of that name.
    is_taken = (folder / stem / "__init__.py").exists() or (not in_project and _is_installed(stem, folder))
    return folder / (f"{stem}_spider.py" if is_taken else f"{stem}.py")


def _is_installed(module: str, folder: Path) -> bool:
    if module in sys.stdlib_module_names:
        return True
    spec = find_spec(module)
    return bool(spec and spec.origin) and not (folder / f"{module}.py").exists()


def _check_name(name: str, what: str) -> None:
    if not _NAME.fullmatch(name):
        raise TemplatesError(
            f'"{name}" cannot name a {what}; start with a letter, then use up to 99 of A-Z, 0-9, _ . or -'
        )


def _files_of(plan: SpiderPlan, folder: Path) -> dict[Path, bytes]:
    spider_file = spider_path(plan.name, folder, in_project=plan.in_project)
    themes = _checked_themes(plan)
    files: dict[Path, bytes] = {}
    template_paths = {}
    for name, theme in themes.items():
        template_paths[name] = template_path(spider_file.stem, name, theme.template)
        files[folder / template_paths[name]] = (theme.template.removesuffix("\n") + "\n").encode()
        files |= _fixture_files(plan, fixture_folder(spider_file, plan.name), name, theme)
    request = separate(plan.request, plan.name).request
    source = spider_source(plan, request, spider_file.stem, template_paths)
    return {spider_file: source.encode(), **files}


def _checked_themes(plan: SpiderPlan) -> dict[str, ThemePlan]:
    """Return all the themes by name. Raise for a name or a clue that a spider cannot have."""
    themes = {DEFAULT: plan.start}
    for name, theme in plan.themes.items():
        _check_name(name, "theme")
        if name.lower() in map(str.lower, themes):  # Many file systems ignore letter case.
            raise TemplatesError(f'there is another theme named "{name}"')
        themes[name] = theme
    for theme in themes.values():
        for call in theme.clues:
            target = call.clue().theme
            if target is not None and target not in themes:
                raise TemplatesError(f'{call.kind} leads to the theme "{target}", and there is none')
        _check_holds_no_secret(plan, theme)
    return themes


def _check_holds_no_secret(plan: SpiderPlan, theme: ThemePlan) -> None:
    requests = [plan.request, *(page.request for page in theme.pages)]
    secrets = {secret for request in requests for secret in secret_values(request)}
    if not secrets and all(request.is_plain for request in requests):
        return
    mask = Mask(secrets)
    if REDACTED in mask.page(theme.template):
        raise TemplatesError("the template would depend on a secret that the page repeats; show other values")
    for call in theme.clues:
        if any(REDACTED in mask.page(str(each)) for each in (*call.arguments, *call.options.values())):
            raise TemplatesError(f"the clue {call.kind} would hold a secret of the login")


def template_path(stem: str, theme: str, source: str) -> str:
    """Return a template's path from the spider's folder. No stem has a "-", so no two spiders share one."""
    name = stem if theme == DEFAULT else f"{stem}-{theme}"
    return f"templates/{name}.{'json' if source.lstrip().startswith(('{', '[')) else 'html'}"


def _fixture_files(plan: SpiderPlan, folder: Path, theme_name: str, theme: ThemePlan) -> dict[Path, bytes]:
    template = Template(theme.template, plan.filters)
    files: dict[Path, bytes] = {}
    for request, response in theme.pages:
        page = without_secrets(response, request)
        saved = separate(request, plan.name).request
        if not (records := template.extract(page)):
            raise TemplatesError(f"the template gives no record of {saved.url}, so that cannot be a fixture")
        files |= new_fixture(folder, saved, theme_name, page, records).files()
    return files
