// `node adapter.js LIBRARY` serves one JavaScript library over the chunkproof protocol.
// Whatever the library throws is a rejection.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Unsupported } from "./wire.js";

const name = process.argv[2];
const manifest = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
const version = manifest.dependencies[name];
if (!version) throw new Error(`no adapter for ${name}`);

// Some libraries log, and standard output is for answers.
console.log = console.error;
/** @type {{ operations: import("./wire.js").Operations }} */
const { operations } = await import(`./libraries/${name}.js`);

/** @param {any} request */
async function answer(request) {
  if (request.op === "hello") return { ok: { name, version, ops: Object.keys(operations) } };
  const operation = operations[request.op];
  try {
    return { ok: await operation(request) };
  } catch (error) {
    // A message may quote input, and JSON cannot carry a lone surrogate.
    const why = Buffer.from(error instanceof Error ? error.message : String(error)).toString();
    return error instanceof Unsupported ? { unsupported: why } : { rejected: why };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  process.stdout.write(JSON.stringify({ id: request.id, ...(await answer(request)) }) + "\n");
}
