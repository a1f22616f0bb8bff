import shlex

import pytest

from scrapy_templates.commands.dispatch import dispatch
from tests.commands.shop import FILES
from tests.support.processes import write_files


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Run a subcommand that needs no download, in a folder of saved pages."""
    write_files(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)
    return lambda line: (dispatch(shlex.split(line), None), *capsys.readouterr())
