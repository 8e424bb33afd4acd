import { parse, read, stringify, write } from "nbtify";
import { base64, bytes, fromText, supported, toText } from "../wire.js";

const JAVA = /** @type {const} */ ({ endian: "big", compression: null, bedrockLevel: false });
const ROOTS = "the root must be a list or a compound";

/**
 * @param {string} text
 * @param {boolean} rootName
 */
function load(text, rootName) {
  const input = bytes(text);
  supported(rootName || input[0] === 9 || input[0] === 10, ROOTS);
  return read(input, { ...JAVA, rootName, strict: false });
}

/** @type {import("../wire.js").Operations} */
export const operations = {
  async "nbt.roundtrip"(request) {
    return { bytes: base64(await write(await load(request.bytes, request.root === "named"))) };
  },
  async "snbt.parse"(request) {
    const text = fromText(request.text);
    supported(/^\s*(\{|\[(?!\s*[BIL]\s*;))/.test(text), ROOTS);
    return { bytes: base64(await write(parse(text), { ...JAVA, rootName: null })) };
  },
  async "snbt.print"(request) {
    return { text: toText(stringify(await load(request.bytes, false))) };
  },
};
