// A complete adapter. Put your library in the place of `tiny-nbt`.

import { createInterface } from "node:readline";
import { copy } from "./tiny-nbt.mjs";

/** @param {{ op: string, root: string, bytes: string }} request */
function answer(request) {
  if (request.op === "hello") return { ok: { name: "tiny-nbt", version: "1.0.0", ops: ["nbt.roundtrip"] } };
  const data = Buffer.from(request.bytes, "base64");
  try {
    return { ok: { bytes: Buffer.from(copy(data, request.root === "named")).toString("base64") } };
  } catch (error) {
    return { rejected: String(error) };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...answer(request) }));
}
