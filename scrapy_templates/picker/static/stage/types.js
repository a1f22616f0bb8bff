/** The shapes that the stage takes and gives. */

/**
 * An element by the offset of its tag in the page's text, or one of its attributes, or a part of its text.
 * @typedef {object} Place
 * @property {number} start
 * @property {string | null} [attribute]
 * @property {string | null} [text] White space in it does not matter.
 * @property {number} [occurrence] Which of the like parts it is, from 0.
 * @property {(string | number)[] | null} [path] A place with a path is in the page's data, and is not shown.
 */

/**
 * @typedef {object} MarkedField
 * @property {string} name
 * @property {string} colour Any opaque CSS colour.
 * @property {Place[]} places
 */

/**
 * @typedef {object} Marks
 * @property {MarkedField[]} fields
 * @property {Place[]} [rows] The first element of each record.
 * @property {Place[]} [misses] The first element of each near miss.
 */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{x: number, y: number}} Point */

/**
 * The detail of a "pick" event.
 * @typedef {object} Picked
 * @property {Place} place
 * @property {Place | null} link The link that it is in, or that lies over or under it.
 * @property {{name: string, place: Place}[]} marked The fields that are marked here, with their marks' places.
 * @property {Box} box Where it is in the picker's window.
 */

export {};
