// Stands in for a library: checks NBT and copies it, without building a tree.

/** @type {Record<number, number>} */
const NUMBERS = { 1: 1, 2: 2, 3: 4, 4: 8, 5: 4, 6: 8 };
/** @type {Record<number, number>} */
const ARRAYS = { 7: 1, 11: 4, 12: 8 };
const MODIFIED_UTF8 = /^(?:[^\x80-\xff]|[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2})*$/;

/**
 * @param {Buffer} data
 * @param {boolean} named
 */
export function copy(data, named) {
  let at = 0;
  /** @param {number} length */
  function take(length) {
    if (at + length > data.length) throw new Error("ends early");
    return data.subarray(at, (at += length));
  }
  /** A negative length reads as one longer than any input. @param {number} width */
  const unsigned = (width) => take(width).readUIntBE(0, width);
  /**
   * @param {number} tag
   * @param {number} depth
   */
  function skip(tag, depth) {
    if (tag in NUMBERS) take(NUMBERS[tag]);
    else if (tag in ARRAYS) take(ARRAYS[tag] * unsigned(4));
    else if (tag === 8) {
      if (!MODIFIED_UTF8.test(take(unsigned(2)).toString("latin1"))) throw new Error("not modified UTF-8");
    } else if (tag === 9 && depth < 512) {
      const element = unsigned(1);
      for (let left = unsigned(4); left > 0; left--) skip(element, depth + 1);
    } else if (tag === 10 && depth < 512) {
      for (let entry = unsigned(1); entry !== 0; entry = unsigned(1)) {
        skip(8, depth);
        skip(entry, depth + 1);
      }
    } else throw new Error(`tag ${tag} at depth ${depth}`);
  }

  const tag = unsigned(1);
  if (named && tag !== 10) throw new Error("the root is not a compound");
  if (named) take(unsigned(2));
  if (tag !== 0) skip(tag, 0);
  return data.subarray(0, at);
}
