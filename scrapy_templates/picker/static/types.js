/** The JSON that the session sends. It is made in picker/session/. */

/**
 * @typedef {object} Place A value's place on the current page.
 * @property {number} start The offset of its element, or of its JSON source.
 * @property {string | null} [attribute]
 * @property {string | null} [text]
 * @property {number} [occurrence]
 * @property {(string | number)[]} [path] The keys that lead to it in the JSON.
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} filter Empty for plain text.
 * @property {boolean} many Whether it is a list of values.
 * @property {number} color A number that it keeps when it is renamed, or others are deleted.
 * @property {number} filled How many of the page's records have a value.
 * @property {number} total
 */

/**
 * @typedef {{text: string, status: "ok" | "empty" | "unreadable", place: Place | null, note?: string}} Cell
 * @typedef {{place: Place | null, cells: Record<string, Cell>}} Row
 * @typedef {{field: string, color: number, row: number, place: Place}} Mark
 * @typedef {{message: string, line: number, column: number, offset: number}} TemplateError
 * @typedef {{id: number, theme: string, url: string, title: string, records: number, leastSure: boolean}} ListedPage
 * @typedef {{status: "found" | "none" | "chosen" | "off" | "kept", text: string, url: string | null, place: Place | null}} NextLink
 */

/**
 * @typedef {object} Problem Something on this page that is worth a look.
 * @property {"empty" | "unreadable" | "miss" | "odd" | "page"} kind
 * @property {string} text
 * @property {string | null} field
 * @property {number | null} row
 * @property {Place | null} place
 */

/**
 * @typedef {object} Page
 * @property {number} id
 * @property {string} url
 * @property {string} title
 * @property {boolean} isJson
 * @property {boolean} hasData
 * @property {{kind: "scripts" | "nothing" | "data", text: string} | null} hint
 */

/**
 * @typedef {object} State
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {{name: string, label: string, fields: number}[]} themes
 * @property {string} theme
 * @property {ListedPage[]} pages
 * @property {Page | null} page
 * @property {boolean} isList
 * @property {boolean} isListChosen
 * @property {Field[]} fields
 * @property {string[]} filters
 * @property {{text: string, isEdited: boolean, error: TemplateError | null}} template
 * @property {Row[]} rows
 * @property {string} downloadNote What a download holds, and what it lacks.
 * @property {Mark[]} marks
 * @property {Place[]} misses
 * @property {Problem[]} problems
 * @property {{page: number, text: string} | null} leastSure
 * @property {{next: NextLink | null, details: {field: string, theme: string}[], linkFields: string[]}} links
 * @property {{name: string, exists: boolean, unsaved: boolean}} spider
 */

/**
 * @typedef {object} Answer What an action gives. With an `error`, nothing was changed.
 * @property {State} [state]
 * @property {any} [result] Its type depends on the action.
 * @property {string} [notice]
 * @property {string} [error]
 */

export {};
