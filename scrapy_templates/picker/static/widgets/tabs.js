/** A list of tabs. Each names its panel in `aria-controls`, and the arrow keys move between them. */

import { byId } from "./dom.js";

export class Tabs {
  /**
   * @param {HTMLElement} list
   * @param {() => void} onChange
   */
  constructor(list, onChange) {
    this.tabs = [...list.querySelectorAll("button")];
    this.onChange = onChange;
    this.selected = this.tabs[0].value;
    for (const tab of this.tabs) tab.addEventListener("click", () => this.select(tab.value));
    list.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
      const position = this.tabs.findIndex((tab) => tab.value === this.selected);
      const step = event.key === "ArrowLeft" ? this.tabs.length - 1 : 1;
      const next = this.tabs[(position + step) % this.tabs.length];
      this.select(next.value);
      next.focus();
    });
  }

  /** @param {string} value The `value` of the tab's button. */
  select(value) {
    if (value === this.selected) return;
    this.selected = value;
    for (const tab of this.tabs) {
      const chosen = tab.value === value;
      tab.setAttribute("aria-selected", String(chosen));
      tab.tabIndex = chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls") ?? "", HTMLElement).hidden = !chosen;
    }
    this.onChange();
  }
}
