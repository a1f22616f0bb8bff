/** The dialog that fetches more pages to try the template on. */

/** @import { Session } from "../session.js" */

import { byId, onClick, onSubmit } from "../widgets/dom.js";

export class AddPageDialog {
  #dialog = byId("page-dialog", HTMLDialogElement);
  #url = byId("url", HTMLInputElement);
  #progress = byId("page-progress", HTMLElement);
  #error = byId("page-error", HTMLElement);
  #fetchNext = onClick("fetch-next", () => this.#fetch("fetch_next"));
  #fetchMore = onClick("fetch-more", () => this.#fetch("fetch_more"));

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    onClick("add-page", () => this.#open());
    onClick("add-first-page", () => this.#open());
    onSubmit("url-form", () => this.#fetch("add_url", { url: this.#url.value.trim() }));
  }

  #open() {
    const state = this.session.state;
    const isDetail = state?.links.next === null;
    byId("fetch-choices", HTMLElement).hidden = !state?.page;
    this.#fetchNext.hidden = isDetail;
    this.#fetchNext.disabled = !state?.links.next?.url;
    this.#fetchMore.hidden = !isDetail && Boolean(state?.isList);
    this.#fetchMore.textContent = isDetail ? "Fetch detail pages" : "Fetch similar pages";
    this.#error.textContent = "";
    this.#dialog.showModal();
  }

  /**
   * @param {string} action
   * @param {object} [values]
   */
  async #fetch(action, values) {
    const isFetching = !this.#progress.hidden;
    if (isFetching) return;
    this.#progress.hidden = false;
    this.#error.textContent = "";
    const { error } = await this.session.request(action, values, "Fetching…");
    this.#progress.hidden = true;
    if (!error) {
      this.#url.value = "";
      this.#dialog.close();
    } else if (this.#dialog.open) {
      this.#error.textContent = error;
    } else {
      this.session.feedback.fail(error);
    }
  }
}
