/** The only code that talks to the server. Requests go one at a time, so no answer overtakes another. */

/** @import { Answer, State } from "./types.js" */

const TYPING_PAUSE_MS = 250;
const UNSENT_KEY = `${location.pathname} unsent`;
const STOPPED = "The picker has stopped, or does not answer. Look at the terminal where you started it.";

/**
 * @typedef {object} Feedback How the user learns what became of a request.
 * @property {(label: string | null) => void} wait Shows what is being waited for; null ends the wait.
 * @property {(text: string) => void} fail
 * @property {(text: string) => void} notify
 * @property {() => void} clear Takes away the last failure and notice.
 * @property {(isOffline: boolean) => void} setOffline
 */

/** @typedef {object | (() => object)} Arguments A function is called once the earlier requests are answered. */

export class Session {
  /** @type {State | null} */
  state = null;
  /** @type {((state: State) => void)[]} */
  #listeners = [];
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #queued = 0;
  /** How many of the queued requests are actions, which may rewrite the template. */
  #actions = 0;
  /** @type {(isActing: boolean) => void} Is told when actions start to wait, and when the last is answered. */
  onActing = () => {};
  /** @type {Map<string, number>} The timers of the jobs that wait for a pause in the typing. */
  #pauses = new Map();
  /** @type {Map<string, string>} For each theme, typed text that the server has not taken yet. */
  #unsent = new Map(JSON.parse(sessionStorage.getItem(UNSENT_KEY) ?? "[]"));

  /** @param {Feedback} feedback */
  constructor(feedback) {
    this.feedback = feedback;
    sessionStorage.removeItem(UNSENT_KEY);
    addEventListener("pagehide", () => sessionStorage.setItem(UNSENT_KEY, JSON.stringify([...this.#unsent])));
  }

  /** @param {(state: State) => void} listener Is called with each new state. */
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  /** Gets the state, and sends any typing that a reload or a failure held up. */
  async load() {
    this.#report(await this.#enqueue("Loading the page…", () => this.#exchange("api/state")));
  }

  /**
   * Runs an action, and shows its failure if it fails.
   * @param {string} action
   * @param {Arguments} [values]
   * @param {string} [label] What to show while it runs.
   */
  async act(action, values = {}, label = undefined) {
    this.feedback.clear();
    return this.#report(await this.request(action, values, label));
  }

  /**
   * Runs an action, and leaves it to the caller to show a failure.
   * @param {string} action
   * @param {Arguments} [values]
   * @param {string} [label]
   */
  async request(action, values = {}, label = "Working…") {
    this.#actions += 1;
    this.onActing(true);
    try {
      return await this.#afterTyping(label, () => this.#post(action, typeof values === "function" ? values() : values));
    } finally {
      this.#actions -= 1;
      this.onActing(this.#actions > 0);
    }
  }

  /**
   * Gets the records as a file, or shows why it cannot.
   * @param {"csv" | "json"} format
   * @returns {Promise<File | undefined>}
   */
  async download(format) {
    const answer = await this.#afterTyping("Collecting the records…", () => this.#exchange(`download/${format}`));
    return this.#report(answer).result;
  }

  /** What the editor should show: typing that the server has not taken yet, or else the server's text. */
  get templateText() {
    return this.#unsent.get(this.#theme) ?? this.state?.template.text ?? "";
  }

  /**
   * Keeps typed text, even through a reload, and sends it after a pause.
   * @param {string} text
   */
  type(text) {
    this.#unsent.set(this.#theme, text);
    this.#sendTypingSoon();
  }

  forgetTyping() {
    this.#unsent.delete(this.#theme);
  }

  /**
   * Runs a job once the user stops typing. A later job for the same box replaces it.
   * @param {string} box
   * @param {() => unknown} job
   */
  afterPause(box, job) {
    clearTimeout(this.#pauses.get(box));
    const timer = setTimeout(() => {
      this.#pauses.delete(box);
      job();
      this.#showBusy();
    }, TYPING_PAUSE_MS);
    this.#pauses.set(box, timer);
    this.#showBusy();
  }

  get #theme() {
    return this.state?.theme ?? "";
  }

  #sendTypingSoon() {
    this.afterPause("template", async () => {
      this.#report(await this.#enqueue("Trying the template…", () => this.#sendTyping()));
    });
  }

  /** @returns {Promise<Answer>} */
  async #sendTyping() {
    const text = this.#unsent.get(this.#theme);
    if (text === undefined) return {};
    const answer = await this.#post("edit", { text });
    if (!answer.error && this.templateText === text) this.forgetTyping();
    return answer;
  }

  /**
   * Queues a request behind the unsent typing, so that it acts on the template that the user sees.
   * @param {string} label
   * @param {() => Promise<Answer>} send
   */
  #afterTyping(label, send) {
    return this.#enqueue(label, async () => {
      const typed = await this.#sendTyping();
      return typed.error ? typed : send();
    });
  }

  /**
   * @param {string} label
   * @param {() => Promise<Answer>} send
   */
  #enqueue(label, send) {
    this.#queued += 1;
    this.#showBusy();
    const answered = this.#queue.then(async () => {
      this.feedback.wait(label);
      try {
        return await send();
      } finally {
        this.#queued -= 1;
        // The caller may follow up with another request. That is still the same wait.
        setTimeout(() => this.#showBusy());
      }
    });
    this.#queue = Promise.allSettled([answered]);
    return answered;
  }

  #showBusy() {
    document.body.dataset.busy = String(this.#queued > 0 || this.#pauses.size > 0);
    if (this.#queued === 0) this.feedback.wait(null);
  }

  /**
   * @param {string} action
   * @param {object} values
   */
  #post(action, values) {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify({ ...values, shownPage: this.state?.page?.id });
    return this.#exchange(`api/${action}`, { method: "POST", headers, body });
  }

  /**
   * Makes one request, and passes on the state and the notice in its answer.
   * @param {string} url
   * @param {RequestInit} [options]
   * @returns {Promise<Answer>}
   */
  async #exchange(url, options) {
    const answer = await fetch(url, options).then(readAnswer).catch(() => ({ error: STOPPED }));
    this.feedback.setOffline(answer.error === STOPPED);
    if ("notice" in answer && answer.notice) this.feedback.notify(answer.notice);
    if ("state" in answer && answer.state) {
      this.state = answer.state;
      for (const listener of this.#listeners) listener(answer.state);
      if (this.templateText !== answer.state.template.text) this.#sendTypingSoon();
    }
    return answer;
  }

  /** @param {Answer} answer */
  #report(answer) {
    if (answer.error && answer.error !== STOPPED) this.feedback.fail(answer.error);
    return answer;
  }
}

/**
 * An attachment becomes the answer's `result`.
 * @param {Response} response
 * @returns {Promise<Answer>}
 */
async function readAnswer(response) {
  const filename = response.headers.get("Content-Disposition")?.match(/filename="?([^";]+)/);
  if (filename) return { result: new File([await response.blob()], filename[1]) };
  if (response.headers.get("Content-Type")?.includes("json")) return response.json();
  return { error: (await response.text()) || `The picker refused the request (status ${response.status}).` };
}
