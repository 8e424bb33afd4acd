// The protocol's values.

/** @typedef {Record<string, (request: any) => object | Promise<object>>} Operations */
/** @typedef {string | { utf16: number[] }} Text */

export class Unsupported extends Error {}

/**
 * Answers `unsupported` unless the library has the feature that a request needs.
 * @param {boolean} condition
 * @param {string} lack
 */
export function supported(condition, lack) {
  if (!condition) throw new Unsupported(lack);
}

/**
 * Decodes into memory of its own. Node's small buffers share a pool, so a library that
 * reads past the end of one would see an earlier request.
 * @param {string} text
 */
export function bytes(text) {
  return Buffer.from(Uint8Array.from(Buffer.from(text, "base64")).buffer);
}

/** @param {Uint8Array} data */
export function base64(data) {
  return Buffer.from(data).toString("base64");
}

/** @param {Text} text */
export function fromText(text) {
  return typeof text === "string" ? text : text.utf16.map((unit) => String.fromCharCode(unit)).join("");
}

/**
 * @param {string} string
 * @returns {Text}
 */
export function toText(string) {
  return string.isWellFormed() ? string : { utf16: string.split("").map((unit) => unit.charCodeAt(0)) };
}
