"""What a person does in the picker, by the roles and labels that they see."""

import json

from playwright.sync_api import expect

MOST_TAB_STOPS = 40


class User:
    """Each method returns when the picker has answered."""

    # Here, so that the tests can be collected where Playwright is missing.
    expect = staticmethod(expect)

    def __init__(self, tab):
        self.tab = tab
        self.page = tab.frame_locator("#stage iframe")
        self.offer = tab.get_by_test_id("offer")
        self.editor = self.control("textbox", "Template")
        self.record_count = tab.get_by_test_id("record-count")

    def control(self, role, name):
        return self.tab.get_by_role(role, name=name, exact=True)

    def wait(self):
        self.tab.wait_for_selector('body[data-busy="false"]', state="attached")

    def open(self, url):
        self.tab.goto(url)
        self.wait()

    def reload(self):
        self.tab.reload()
        self.wait()

    def press(self, button):
        self.control("button", button).click()
        self.wait()

    def keys(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)
            self.wait()

    def type_over(self, text):
        """Type in the place of what the focused box holds."""
        self.keys("Control+a")
        self.tab.keyboard.type(text)
        self.wait()

    def tab_to(self, control, key="Tab"):
        for _ in range(MOST_TAB_STOPS):
            if control.evaluate("element => element === document.activeElement"):
                return
            self.keys(key)
        raise AssertionError(f"{key} does not lead to {control}")

    def click(self, selector, number=0):
        """Click an element of the site's page."""
        self.page.locator(selector).nth(number).click()
        self.wait()

    def pick(self, selector, name, number=0, **choices):
        self.click(selector, number)
        self.add_field(name, **choices)

    def pick_data(self, path, name, **choices):
        self.tab.locator(f"[data-path='{json.dumps(path, separators=(',', ':'))}']").click()
        self.wait()
        self.add_field(name, **choices)

    def add_field(self, name, value=None, many=None):
        """Answer the offer that a click has opened."""
        if value:
            self.offer.get_by_role("radio", name=value).check()
        if many is not None:
            self.control("checkbox", "List of values").set_checked(many)
        self.control("textbox", "Field name").fill(name)
        self.press("Add field")
        expect(self.field(name)).to_be_visible()

    def edit(self, template):
        self.editor.fill(template)
        self.wait()

    def preview(self, name=None):
        """Open the dialog that saves, and return it."""
        self.press("Save spider")
        if name:
            self.control("textbox", "Spider name").fill(name)
            self.wait()
        return self.control("dialog", "Save spider")

    def save(self, name=None):
        """Save the spider, and return the command that is shown for running it."""
        self.preview(name)
        self.press("Save")
        return self.tab.get_by_test_id("save-command").inner_text()

    def field(self, name):
        return self.tab.get_by_test_id(f"field-{name}")

    def count(self, name):
        """Where it says in how many records a field has a value."""
        return self.field(name).get_by_test_id("count")

    def cell(self, row, name):
        return self.tab.locator(f'[role=gridcell][data-row="{row}"][data-field="{name}"]')
