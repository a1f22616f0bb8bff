"""Submits each form in Chromium, and compares what the site gets with what ``Form`` sends."""

import random
from shutil import which
from urllib.parse import parse_qsl, urlsplit

import pytest
from scrapy.http import HtmlResponse

from scrapy_templates import Form
from tests.browser.lists import QUIET

pytestmark = pytest.mark.usefixtures("chromium")

FORM = "<form id=f action=/sent>"
# Each is put between FORM and its end tag.
CONTROLS = [
    "<input type=button name=b value=1><input type=reset name=r><button type=button name=c>C</button>",
    "<input type=submit name=go value=Go><input name=a><input type=submit name=other value=No>",
    "<input type=SUBMIT name=go>",
    "<button name=go>Go</button>",
    "<button type=odd name=go value=1 formaction=/sent/other?x=1 formmethod=post>Go</button>",
    "<select name=s><option disabled selected>Choose<option>A</select>",
    "<select name=s><option disabled value=''>Choose<option>A<option>B</select>",
    "<select name=s><optgroup disabled><option>A</optgroup><optgroup><option>B</select>",
    "<select name=s><option selected>A<option selected> B \n &amp;&nbsp;<!-- x -->C </select>",
    "<select name=s multiple><option selected>A<option>B<option selected value=3>C</select>",
    "<select name=s multiple><option>A</select><select name=t size=3><option>A</select>",
    "<select name=u></select>",
    "<input type=checkbox name=c checked><input type=checkbox name=c value=2><input type=CheckBox name=d>",
    "<input type=checkbox name=c value='' checked><input type=hidden name=c value=0>",
    "<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>",
    "<input name=a disabled><input name=b readonly value=1><input value=nameless><input name='' value=1>",
    "<fieldset disabled><legend><input name=a></legend><legend><input name=b></legend>"
    "<input name=c></fieldset>",
    "<fieldset disabled><div><input name=a></div></fieldset><input name=b>",
    "<textarea name=t>\n\none\ntwo &lt; <input name=fake></form></textarea><input name=a>",
    "<input name=a value='x\ny'><input type=hidden name=h value='x\ny'><input type=url name=u value=' x '>",
    "<input name=a value='1&copy=2&amp;é→ +%'><INPUT NAME=b VALUE=1 value=2>",
    "<input type=file name=f value=x><input type=hidden name=_charset_><input name=q dirname=q.dir>",
    "<input type=range name=a><input type=range name=b min=1 max=10><input type=range name=c value=500>",
    "<input type=range name=a min=0 max=1 step=0.1 value=0.33><input type=color name=c>",
    "<input type=number name=a value=many><input type=number name=b value=1.50>"
    "<input type=odd name=c value=1>",
    "<template><input name=a></template><!-- <input name=b> --><script>'<input name=c>'</script>"
    "<input name=d>",
    "<input name=a list=l><datalist id=l><option value=1><input name=b></datalist><output name=o>1</output>",
    "<input name=a form=missing><input name=b form=''><input name=c form=f><p hidden><input name=d>",
    "<input name=a><form action=/inner><input name=b></form><input name=c>",
]
PAGES = [
    *(f"{FORM}{controls}</form>" for controls in CONTROLS),
    f"<table><tr><td>{FORM}<input name=a></td><td><input name=b></form></td><td><input name=c></table>",
    f"<table>{FORM}<tr><td><input name=a><tr><td><input name=b></tr></form><tr><td><input name=c></table>",
    f"<div>{FORM}<input name=a></div><input name=b><button name=go>Go</button></form><input name=c>",
    f"{FORM}<div><input name=a></form><input name=b></div><input name=c>",
    f"<div>{FORM}<table><tr><td><input name=a></form><td><input name=b></table>"
    "<input name=c></div><input name=d>",
    f"<input name=a form=f>{FORM}<input name=b></form><form><input name=c form=f><input name=d></form>",
    f"<button form=f name=go value=1>Go</button>{FORM}<button name=late>Go</button></form>",
    f"{FORM}<input name=a form=g><input name=b></form><form id=g></form>",
    f"{FORM}<input name=a>",
    "<form id=f action='/sent?old=1#x'><input name=a></form>",
    "<form id=f action=' /sent?old=1 ' method=PoSt><input name=a value=é></form>",
    "<base href=/sent/deep/><form id=f action=here method=put><input name=a></form>",
    "<form id=f action=/sent method=post accept-charset=windows-1252><input name=a value=é→></form>",
]
PRESS_ENTER = """() => {
    const form = document.querySelector("form#f");
    form.noValidate = true;
    form.requestSubmit([...form.elements].find(control => control.type == "submit"));
}"""


def tangled_page(seed):
    """A form whose tags stand anywhere among cells and blocks."""
    chance = random.Random(seed)
    pieces = ["<div>", "</div>", "<fieldset disabled>", "</fieldset>", "<p>", "</form>", *["<input>"] * 5]
    cells = [chance.choices(pieces, k=4) for _ in range(5)]
    cells[chance.randrange(3)].insert(chance.randrange(4), FORM)
    markup = "{}<table><tr><td>{}<td>{}</td></tr><tr><td>{}</table>{}".format(*map("".join, cells))
    for number in range(markup.count("<input>")):
        markup = markup.replace("<input>", f"<input name=n{number}>", 1)
    return markup


def described(method, url, body):
    parts = urlsplit(url)
    query, form = (parse_qsl(data, True, encoding="latin-1") for data in (parts.query, body.decode()))
    return method, parts.path, query, form


def test_a_form_is_sent_as_chromium_sends_it(site):
    from playwright.sync_api import sync_playwright

    differences = []
    with sync_playwright() as playwright:
        path = which("chromium") or which("chromium-browser")
        page = playwright.chromium.launch(executable_path=path, args=QUIET).new_page()
        for markup in [*PAGES, *map(tangled_page, range(40))]:
            site.pages["/"] = markup
            page.goto(site.url())
            with page.expect_navigation():
                page.evaluate(PRESS_ENTER)
            visit = [visit for visit in site.visits if visit.path.startswith("/sent")][-1]
            link = Form(site.url(), "f").link([], HtmlResponse(site.url(), body=markup, encoding="utf-8"))
            ours = described(link.method, link.url, link.body)
            if ours != (theirs := described(visit.method, visit.path, visit.body)):
                differences.append(f"{markup}\n  we:       {ours}\n  Chromium: {theirs}")

    assert not differences, "\n".join(differences)
