/** Progress, notices and failures. This is the session's `Feedback`. */

import { byId, element, icon, iconButton } from "../widgets/dom.js";

const NOTICE_MS = 8000;

export class Messages {
  #progress = byId("progress", HTMLElement);
  #failure = byId("message", HTMLElement);
  #notice = byId("notice", HTMLElement);
  #noticeTimer = 0;

  /** @param {string | null} label */
  wait(label) {
    this.#progress.hidden = label === null;
    byId("progress-text", HTMLElement).textContent = label;
  }

  /** @param {string} text */
  fail(text) {
    const dismiss = iconButton("close", "Dismiss", () => this.clear());
    this.#failure.replaceChildren(icon("warning"), element("p", {}, text), dismiss);
    this.#failure.hidden = false;
  }

  clear() {
    this.#notice.hidden = true;
    this.#failure.hidden = true;
  }

  /** @param {string} text */
  notify(text) {
    this.#notice.replaceChildren(element("p", {}, text));
    this.#notice.hidden = false;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (this.#notice.hidden = true), NOTICE_MS);
  }

  /** @param {boolean} isOffline */
  setOffline(isOffline) {
    byId("offline", HTMLElement).hidden = !isOffline;
  }
}
