/** The Save dialog: the spider's name, what would be written, and then the command to run. */

/** @import { Session } from "../session.js" */

import { byId, element, onClick, onSubmit, refill } from "../widgets/dom.js";

/** @typedef {{path: string, status: "new" | "changed", diff: string}} FileChange */

/** @type {Record<string, string | undefined>} A line's class, by its first character. */
const DIFF_CLASSES = { "+": "added", "-": "removed", "@": "muted" };

export class SaveDialog {
  #dialog = byId("save-dialog", HTMLDialogElement);
  #form = onSubmit("save-form", () => this.#save());
  #name = byId("spider-name", HTMLInputElement);
  #error = byId("save-error", HTMLElement);
  #changes = byId("save-diff", HTMLElement);
  #progress = byId("save-progress", HTMLElement);
  #saveButton = byId("save", HTMLButtonElement);
  #saved = byId("saved", HTMLElement);
  #command = byId("save-command", HTMLElement);
  #copy = onClick("copy-command", () => this.#copyCommand());
  #isNameTyped = false;

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const opener = onClick("open-save", () => this.#open());
    session.subscribe(({ themes, spider }) => {
      opener.disabled = themes.every((theme) => theme.fields === 0);
      opener.classList.toggle("primary", spider.unsaved || !spider.exists);
    });
    this.#name.addEventListener("input", () => {
      this.#isNameTyped = true;
      session.afterPause("spider name", () => this.#preview());
    });
  }

  async #open() {
    const spider = this.session.state?.spider;
    if (!spider) return;
    if (spider.exists || !this.#isNameTyped) this.#name.value = spider.name;
    this.#name.readOnly = spider.exists;
    this.#form.hidden = false;
    this.#saved.hidden = true;
    this.#changes.replaceChildren();
    this.#dialog.showModal();
    this.#name.select();
    // Files that exist are changed only once the user could see how.
    this.#saveButton.disabled = spider.exists;
    await this.#preview();
    this.#saveButton.disabled = false;
  }

  /** @param {string} action */
  async #send(action) {
    this.#progress.hidden = false;
    const { result, error } = await this.session.request(action, { name: this.#name.value.trim() });
    this.#progress.hidden = true;
    this.#error.textContent = error ?? "";
    return result;
  }

  async #preview() {
    /** @type {{files: FileChange[], notes: string[]} | undefined} */
    const plan = await this.#send("preview_save");
    const isUnchanged = plan?.files.length === 0;
    refill(this.#changes, [
      ...(plan?.notes ?? []).map(drawNote),
      ...(plan?.files ?? []).map(drawChange),
      isUnchanged && element("p", { class: "muted" }, "The files are up to date."),
    ]);
  }

  async #save() {
    this.#saveButton.disabled = true;
    /** @type {{files: string[], command: string, notes: string[]} | undefined} */
    const saved = await this.#send("save");
    this.#saveButton.disabled = false;
    if (!saved) {
      this.#name.focus();
      return;
    }
    this.#command.textContent = saved.command;
    const files = saved.files.map((path) => element("li", { class: "mono muted" }, path));
    refill(byId("saved-files", HTMLElement), [...saved.notes.map(drawNote), element("ul", { "aria-label": "Files" }, ...files)]);
    this.#form.hidden = true;
    this.#saved.hidden = false;
    this.#copy.textContent = "Copy";
    this.#copy.focus();
  }

  async #copyCommand() {
    try {
      await navigator.clipboard.writeText(this.#command.textContent ?? "");
      this.#copy.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(this.#command);
      this.#copy.textContent = "Press Ctrl+C";
    }
  }
}

/** @param {string} text */
function drawNote(text) {
  return element("p", { class: "note" }, text);
}

/** @param {FileChange} change */
function drawChange({ path, status, diff }) {
  const title = [element("code", {}, path), " ", element("span", { class: status === "new" ? "badge" : "badge warning" }, status)];
  if (!diff) return element("p", { class: "file" }, ...title);
  const withoutHeader = diff.replace(/^--- .*\n\+\+\+ .*\n/, "").trimEnd();
  let lines = withoutHeader.split("\n");
  if (status === "new") lines = lines.filter((line) => line.startsWith("+")).map((line) => ` ${line.slice(1)}`);
  const drawn = lines.map((line) => element("span", { class: DIFF_CLASSES[line[0]] }, `${line}\n`));
  const summary = element("summary", { class: "file" }, ...title);
  return element("details", { open: status === "changed" || !path.includes("fixtures") }, summary, element("pre", {}, ...drawn));
}
