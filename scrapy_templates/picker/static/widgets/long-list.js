/** A scrolling list of rows of one height. Only those near the view are in the document. */

const SPARE_ROWS = 8;

export class LongList {
  /** @type {Map<number, HTMLElement>} */
  #drawn = new Map();
  #count = 0;

  /**
   * @param {object} parts
   * @param {HTMLElement} parts.scroller
   * @param {HTMLElement} parts.body The element in the scroller that holds the rows.
   * @param {number} parts.rowHeight In pixels.
   * @param {(index: number) => HTMLElement} parts.drawRow
   */
  constructor({ scroller, body, rowHeight, drawRow }) {
    this.scroller = scroller;
    this.body = body;
    this.rowHeight = rowHeight;
    this.drawRow = drawRow;
    body.style.setProperty("--row-height", `${rowHeight}px`);
    scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(scroller);
  }

  /**
   * Draws the rows anew.
   * @param {number} count
   */
  reset(count) {
    this.#count = count;
    this.#drawn.clear();
    this.body.replaceChildren();
    this.body.style.height = `${count * this.rowHeight}px`;
    this.#draw();
  }

  /**
   * Scrolls as little as it takes to show a row, and returns its element.
   * @param {number} index
   */
  reveal(index) {
    const top = index * this.rowHeight;
    const lowest = top + this.rowHeight + this.body.offsetTop - this.scroller.clientHeight;
    this.scroller.scrollTop = Math.min(top, Math.max(lowest, this.scroller.scrollTop));
    this.#draw();
    return this.#drawn.get(index);
  }

  #draw() {
    const { scrollTop, clientHeight } = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / this.rowHeight) - SPARE_ROWS);
    const end = Math.min(this.#count, Math.ceil((scrollTop + clientHeight) / this.rowHeight) + SPARE_ROWS);
    for (const [index, row] of this.#drawn) {
      if (index >= first && index < end) continue;
      row.remove();
      this.#drawn.delete(index);
    }
    // From the last row up, so that each new one can go before its successor.
    let successor = null;
    for (let index = end - 1; index >= first; index -= 1) {
      let row = this.#drawn.get(index);
      if (!row) {
        row = this.drawRow(index);
        row.style.top = `${index * this.rowHeight}px`;
        this.body.insertBefore(row, successor);
        this.#drawn.set(index, row);
      }
      successor = row;
    }
  }
}
