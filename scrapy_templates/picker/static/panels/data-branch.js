/** The part of a page's JSON that has been fetched, and which of it is unfolded. */

/** @import { Session } from "../session.js" */
/** @import { Place } from "../types.js" */

/**
 * @typedef {object} DataNode A value, as the session sends it.
 * @property {string} label
 * @property {Place} place
 * @property {string} kind Its JSON type.
 * @property {string} text The value, or a preview of it.
 * @property {number} size How many children it has.
 * @property {boolean} pickable
 * @property {DataNode[]} [children] The first ones, if they were sent ahead.
 */

/** @typedef {{branch: Branch, isMore: boolean}} Line A value's line, or the "more" line after its children. */

export class Branch {
  /** @type {Branch[]} */
  children = [];
  /** How many children are not fetched yet. */
  more = 0;

  /**
   * @param {DataNode | null} node Null for the root, whose children are the sources or the search's results.
   * @param {Branch | null} parent
   */
  constructor(node, parent) {
    /** @type {DataNode | null} */
    this.node = node;
    /** @type {Branch | null} */
    this.parent = parent;
    /** @type {number} */
    this.level = parent ? parent.level + 1 : 0;
    this.#adopt(node?.children ?? []);
    this.more = (node?.size ?? 0) - this.children.length;
    // Of a list's like members, the first is enough to show what they hold.
    this.isOpen = !node || (this.children.length > 0 && (parent?.node?.kind !== "array" || parent.children.length === 0));
  }

  get canOpen() {
    return this.children.length + this.more > 0;
  }

  /**
   * Fetches the next batch of children, and returns whether any came.
   * @param {Session} session
   * @param {object} [query] What the root asks for.
   */
  async fetchMore(session, query = {}) {
    const offset = this.children.length;
    const values = this.node ? { start: this.node.place.start, path: this.node.place.path ?? [] } : query;
    const { result, error } = await session.request("data", { ...values, offset }, "Reading the data…");
    if (error) session.feedback.fail(error);
    if (!result) return false;
    const isRepeat = this.children.length !== offset;
    if (!isRepeat) {
      this.#adopt(result.nodes);
      this.more = result.more;
    }
    return result.nodes.length > 0;
  }

  /**
   * Unfolds the way to a place, and returns the branch that is there or nearest to it.
   * @param {Session} session
   * @param {Place} place
   * @returns {Promise<Branch>}
   */
  async unfoldTo(session, place) {
    if (this.node && (this.node.place.path ?? []).length === place.path?.length) return this;
    const childOnTheWay = () => this.children.find((child) => child.node && leadsTo(child.node.place, place));
    while (!childOnTheWay() && this.more > 0) {
      if (!(await this.fetchMore(session))) break;
    }
    this.isOpen = true;
    return childOnTheWay()?.unfoldTo(session, place) ?? this;
  }

  /**
   * The lines that show what is unfolded below it.
   * @returns {Generator<Line>}
   */
  *lines() {
    if (!this.isOpen) return;
    for (const branch of this.children) {
      yield { branch, isMore: false };
      yield* branch.lines();
    }
    if (this.more > 0) yield { branch: this, isMore: true };
  }

  /** @param {DataNode[]} nodes */
  #adopt(nodes) {
    for (const node of nodes) this.children.push(new Branch(node, this));
  }
}

/**
 * @param {Place} outer
 * @param {Place} inner
 */
function leadsTo(outer, inner) {
  return outer.start === inner.start && (outer.path ?? []).every((key, depth) => key === inner.path?.[depth]);
}
