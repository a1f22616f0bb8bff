/** The stage's own elements: the view that holds the frame, and the bar under it. */

const KEYS = [
  ["↑", "parent"],
  ["↓", "child"],
  ["← →", "sibling"],
  ["Enter", "pick"],
  ["U", "under"],
  ["H", "hide"],
];

/**
 * Adds a new element to a parent.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {HTMLElement} parent
 * @param {Name} name
 */
export function part(parent, name, className = "") {
  const element = document.createElement(name);
  element.className = className;
  parent.append(element);
  return element;
}

export class Controls {
  #spoken;

  /** @param {HTMLElement} container */
  constructor(container) {
    const styles = part(document.head, "link");
    styles.rel = "stylesheet";
    styles.href = new URL("stage.css", import.meta.url).href;
    /** Settles once the view has its size. */
    this.styled = new Promise((resolve) => {
      styles.onload = styles.onerror = resolve;
    });

    const stage = part(container, "div", "stage");
    this.view = part(stage, "div", "stage-view");
    const bar = part(stage, "div", "stage-bar");
    const help = part(bar, "span", "stage-help");
    for (const [key, meaning] of KEYS) {
      part(help, "kbd").textContent = key;
      help.append(meaning);
    }
    this.overlaysButton = part(bar, "button");
    this.overlaysButton.title = "Banners and dialogs over the page, and what you hid with H";
    this.hiddenButton = part(bar, "button");
    this.hiddenButton.textContent = "Show hidden content";
    this.hiddenButton.title = "Closed tabs, menus and other parts that the page's scripts would open";
    this.#spoken = part(bar, "span", "stage-spoken");
    this.#spoken.ariaLive = "polite";
    this.update({ count: 0, wereFound: false }, false);
  }

  /**
   * @param {{count: number, wereFound: boolean}} overlays
   * @param {boolean} showsHidden
   */
  update({ count, wereFound }, showsHidden) {
    this.overlaysButton.hidden = !(count || wereFound);
    this.overlaysButton.textContent = count ? `Show overlays (${count})` : "Hide overlays";
    this.hiddenButton.ariaPressed = String(showsHidden);
  }

  /**
   * Tells a screen reader.
   * @param {string} text
   */
  say(text) {
    this.#spoken.textContent = text;
  }
}
