/** The Template panel: a text area with clear letters, over a coloured copy of its text. */

/** @import { Session } from "../session.js" */
/** @import { State, TemplateError } from "../types.js" */

import { button, byId, element, onClick } from "../widgets/dom.js";
import { highlight } from "./highlight.js";

const WRITING_KEY = /^(.|Enter|Backspace|Delete)$/u;
const NOT_TYPED = "That was not typed: the template was waiting for your last click. Type it again.";

export class TemplateEditor {
  #input = byId("template", HTMLTextAreaElement);
  #copy = byId("highlighted", HTMLElement);
  #error = byId("template-error", HTMLElement);
  #discard = onClick("discard", () => {
    this.session.forgetTyping();
    this.session.act(this.session.state?.template.error ? "discard_draft" : "discard_edit");
  });

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.subscribe((state) => this.#draw(state));
    this.#input.addEventListener("input", () => {
      this.#colour();
      session.type(this.#input.value);
    });
    // Typing in a text that an action is about to rewrite would take back that action's change.
    session.onActing = (isActing) => {
      this.#input.readOnly = isActing;
    };
    this.#input.addEventListener("keydown", (event) => {
      if (this.#input.readOnly && WRITING_KEY.test(event.key)) session.feedback.notify(NOT_TYPED);
    });
  }

  /** @param {State} state */
  #draw(state) {
    const { error, isEdited } = state.template;
    // Setting the value moves the caret and clears the browser's undo, so it is set only when it differs.
    if (this.#input.value !== this.session.templateText) this.#input.value = this.session.templateText;
    this.#input.disabled = !state.page;
    this.#input.ariaInvalid = String(error !== null);
    byId("edited", HTMLElement).hidden = !isEdited;
    this.#discard.hidden = !error && !isEdited;
    this.#discard.textContent = error ? "Back to the last good one" : "Discard the edit";
    this.#error.hidden = !error;
    if (error) {
      const place = `Line ${error.line}, column ${error.column}`;
      this.#error.replaceChildren(button({ class: "place" }, () => this.#goTo(error), place), `: ${error.message}`);
    }
    this.#colour();
  }

  #colour() {
    const text = this.#input.value;
    const state = this.session.state;
    const fields = state?.fields ?? [];
    if (state?.template.error && state.template.text === text) {
      const start = indexOf(state.template.error, text);
      const faulty = text.slice(start).match(/^[^\s>}]*>?/)?.[0] ?? "";
      const mark = element("mark", {}, faulty);
      const after = text.slice(start + faulty.length);
      this.#copy.replaceChildren(highlight(text.slice(0, start), fields), mark, highlight(after, fields));
    } else {
      this.#copy.replaceChildren(highlight(text, fields));
    }
    // Without this, a last line that is empty would have no height.
    this.#copy.append("\n");
  }

  /** @param {TemplateError} error */
  #goTo(error) {
    const index = indexOf(error, this.#input.value);
    this.#input.setSelectionRange(index, index);
    this.#input.focus();
    this.#copy.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * An error's index in the text. Python counts an emoji as one character, and JavaScript as two.
 * @param {TemplateError} error
 * @param {string} text
 */
function indexOf(error, text) {
  return [...text].slice(0, error.offset).join("").length;
}
