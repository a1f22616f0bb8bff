"""Works out the changes that bring a saved spider's files up to date with a workspace."""

from dataclasses import replace
from pathlib import Path

from scrapy_templates.crawling.login.secrets import separate
from scrapy_templates.errors import TemplatesError
from scrapy_templates.picker.session.changes import Change, SavedSpider, SavedTheme, Saving
from scrapy_templates.picker.session.paging import paging_call
from scrapy_templates.picker.session.themes import Links, OpenTheme
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.saving import ClueCall
from scrapy_templates.saving.clue_edit import ClueList
from scrapy_templates.saving.fixtures import as_json, fixture_folder, new_fixture, read_fixtures
from scrapy_templates.saving.spider_code import SpiderCode
from scrapy_templates.saving.spider_files import template_path
from scrapy_templates.saving.template_edit import Home, encoded_like, with_string
from scrapy_templates.spreadsheets import decode


class Update:
    """The files to write for a saved spider. Of its code, only templates and clues are touched."""

    def __init__(self, spider: SavedSpider, work: Workspace) -> None:
        self._spider = spider
        self._texts: dict[Path, str] = {}
        self._fixture_files: dict[Path, bytes] = {}
        self._notes: list[str] = []
        # The spider as it will be, once the files are written.
        self._after = replace(spider, themes=dict(spider.themes))
        for theme in work.themes:
            if theme.name not in spider.themes:
                self._add_theme(theme)
        for theme in work.themes:
            saved = self._after.themes[theme.name]
            if theme.source != saved.source:
                self._change_template(theme, saved)
                self._renew_fixtures(theme)
            paging = self._change_clues(theme, saved)
            has_clues = saved.has_clues or bool(paging or theme.links.details)
            self._after.themes[theme.name] = SavedTheme(
                theme.source, theme.links, paging, saved.home, has_clues
            )

    def saving(self) -> Saving:
        """The files that change, the spider's own first."""
        files = {
            path: encoded_like(text, path.read_bytes() if path.exists() else b"")
            for path, text in sorted(self._texts.items(), key=lambda each: each[0] != self._spider.file)
        }
        changes = {}
        for path, new in (files | self._fixture_files).items():
            if (old := path.read_bytes() if path.exists() else None) != new:
                changes[path] = Change(old, new)
        return Saving(changes, self._notes, self._after)

    def _text(self, path: Path) -> str:
        return self._texts[path] if path in self._texts else decode(path.name, path.read_bytes())

    def _code(self) -> SpiderCode:
        return SpiderCode(self._text(self._spider.file), self._spider.class_name)

    def _add_theme(self, theme: OpenTheme) -> None:
        relative = template_path(self._spider.file.stem, theme.name, theme.source)
        path = self._spider.file.parent / relative
        if path.exists() or path.is_symlink():
            raise TemplatesError(f"{relative} exists, and no theme of the spider uses it; move it away")
        code = self._code()
        code.add_theme(theme.name, relative, has_themes=self._spider.has_themes)
        self._texts[self._spider.file] = code.text
        self._after.themes[theme.name] = SavedTheme("", Links("off"), None, Home(path, is_code=False), False)

    def _change_template(self, theme: OpenTheme, saved: SavedTheme) -> None:
        home = saved.home
        if home and not home.is_code:
            if home.path.exists() and self._text(home.path).strip() != saved.source.strip():
                self._notes.append(f"{home.path.name} has changed since it was opened. Saving replaces that.")
            self._texts[home.path] = theme.source.removesuffix("\n") + "\n"
        elif home and (code := self._with_template(home.path, saved.source, theme.source)):
            self._texts[home.path] = code
        else:
            raise TemplatesError(
                f'the template of the theme "{theme.name}" is neither a file nor one string in the spider; '
                "copy it from the editor"
            )

    def _with_template(self, path: Path, old: str, new: str) -> str | None:
        code = SpiderCode(self._text(path), self._spider.class_name)
        code.module()  # Raises if the user is halfway through a change of their own.
        return with_string(code.text, old, new)

    def _change_clues(self, theme: OpenTheme, saved: SavedTheme) -> ClueCall | None:
        """Write the links that have changed, and return the paging clue that the picker has written."""
        paging, was_kept = paging_call(theme), saved.links.paging == "kept"
        if theme.links.paging == "kept" and not was_kept:
            raise TemplatesError("the spider's earlier paging clue has been replaced; choose one again")
        is_repaged = paging != saved.paging or (was_kept and theme.links.paging != "kept")
        if not is_repaged and theme.links.details == saved.links.details:
            return paging
        code = self._code()
        clues = ClueList(code, theme.name, has_clues=saved.has_clues)
        if is_repaged:
            clues.set_paging(paging, replaces=was_kept or saved.paging is not None)
        fields = {detail.theme: detail.field for detail in theme.links.details}
        for old in saved.links.details:
            if old not in theme.links.details:
                clues.change_merge(old.field, fields.get(old.theme))
        for new in theme.links.details:
            if all(new.theme != old.theme for old in saved.links.details):
                clues.add(new.clue_call())
        self._texts[self._spider.file] = code.text
        return paging

    def _renew_fixtures(self, theme: OpenTheme) -> None:
        """Give the theme's fixtures the new template's records. A theme with none gets new ones."""
        folder, template = fixture_folder(self._spider.file, self._spider.name), theme.learner.template
        assert template
        own = [fixture for fixture in read_fixtures(folder) if fixture.theme == theme.name]
        for fixture in own:
            if records := template.run(fixture.page, bogus=theme.bogus).records:
                self._fixture_files |= replace(fixture, records=as_json(records)).files()
            else:
                self._notes.append(f'The template gives no record of {fixture.url}, so "check" will fail.')
        for page in [] if own else theme.fixture_pages():
            request = separate(page.fetched.request, self._spider.name).request
            fixture = new_fixture(folder, request, theme.name, page.response, theme.records(page))
            self._fixture_files |= fixture.files()
