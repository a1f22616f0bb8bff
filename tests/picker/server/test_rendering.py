"""``--render``: the page's scripts run, and reach the network only as the page's resources may."""

import pytest

from tests.browser.conftest import chromium  # noqa: F401
from tests.picker.running import picking
from tests.picker.server.network import SETTINGS, PublicSite
from tests.picker.server.steps import shown_copy
from tests.support.server import Reply, Site, redirect

PAGE = """<h1></h1><iframe src="/away"></iframe><script>
fetch("/name").then(answer => answer.text()).then(name => document.querySelector("h1").append(name));
for (const url of ["PRIVATE/direct", "/away", "OTHER/other", "/to-other"]) fetch(url, {mode: "no-cors"});
fetch("OTHER/other").then(answer => answer.text()).then(text => document.body.append(text));
new WebSocket("PRIVATE/socket".replace("http", "ws"));
open("PRIVATE/popup");
new SharedWorker("data:text/javascript,fetch('PRIVATE/shared', {mode: 'no-cors'})");
new Worker(URL.createObjectURL(new Blob(['new WebSocket("PRIVATE/worker".replace("http", "ws"))'])));
</script>"""
# Newer versions of Chromium refuse some of these themselves, which would hide a gap in our own guard.
LAUNCH = 'PLAYWRIGHT_LAUNCH_OPTIONS={"args": ["--disable-features=LocalNetworkAccessChecks"]}'
KEY = "k3y0f7h3l0g1n9a8b7c6d5"


@pytest.mark.usefixtures("chromium")
def test_a_rendered_page_has_its_data_and_reaches_nothing_private(tmp_path):
    with Site() as private, PublicSite(private) as public:
        own, other = public.url("", "127.0.0.2"), public.url("")
        public.pages |= {
            "/": redirect("/shop"),
            "/shop": Reply(
                PAGE.replace("PRIVATE", private.url("")).replace("OTHER", other),
                headers={"Set-Cookie": "visit=1"},
            ),
            "/name": lambda visit: f"Oak desk {visit.headers['Cookie']} {'X-Api-Key' in visit.headers}",
            "/away": redirect(private.url("/redirected")),
            "/to-other": redirect(f"{other}/other"),
            "/other": "Not for this origin",
        }
        options = ["--render", "-H", f"X-Api-Key: {KEY}", "-s", LAUNCH, *SETTINGS]
        with picking(f"{own}/", *options, cwd=tmp_path) as picker:
            copy = shown_copy(picker).text
            assert picker.stop() == 0
            assert "Traceback" not in picker.log
    assert "Oak desk visit=1 True</h1>" in copy
    assert "Not for this origin" not in copy
    assert public.paths.count("/shop") == 1
    assert private.paths == []
    assert [visit.headers["X-Api-Key"] for visit in public.visits if visit.path == "/other"] == [None] * 3
