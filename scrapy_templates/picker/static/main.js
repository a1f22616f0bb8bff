/** Starts the interface. Each panel subscribes to the session, and draws its part of every new state. */

import { AddPageDialog } from "./panels/add-page.js";
import { Fields } from "./panels/fields.js";
import { Links } from "./panels/links.js";
import { Messages } from "./panels/messages.js";
import { OfferDialog } from "./panels/offer.js";
import { Problems } from "./panels/problems.js";
import { Records } from "./panels/records.js";
import { SaveDialog } from "./panels/save.js";
import { TemplateEditor } from "./panels/template-editor.js";
import { TopBar } from "./panels/top-bar.js";
import { Viewer } from "./panels/viewer.js";
import { Session } from "./session.js";
import { onClick, saveFile } from "./widgets/dom.js";
import { makeSplitter } from "./widgets/splitter.js";

const session = new Session(new Messages());
const viewer = new Viewer(session, takeClick);
const records = new Records(session, viewer);
const links = new Links(session, viewer);
const offer = new OfferDialog(session, viewer);
new TopBar(session);
new Fields(session, viewer, records);
new Problems(session, viewer, records);
new TemplateEditor(session);
new AddPageDialog(session);
new SaveDialog(session);

/** @param {import("./panels/viewer.js").Click} click */
function takeClick(click) {
  if (links.isChoosingNext) links.chooseNext(click);
  else offer.open(click);
}

for (const separator of document.querySelectorAll("div.splitter")) {
  makeSplitter(/** @type {HTMLElement} */ (separator));
}
onClick("reconnect", () => session.load());
onClick("keep-template", () => saveFile(new File([session.templateText], "template.html")));
// While this tab was hidden, another one may have changed the session, or the picker may have stopped.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) session.load();
});
session.load();
