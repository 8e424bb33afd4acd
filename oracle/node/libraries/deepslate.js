import { NbtChunk, NbtFile, NbtRegion, NbtTag, RawDataInput, RawDataOutput } from "deepslate/nbt";
import { checkWrite, file, fileName, list } from "../region.js";
import { base64, bytes, fromText, supported, toText } from "../wire.js";

/** @param {string} text */
function readFile(text) {
  return NbtFile.read(bytes(text), { compression: "none" });
}

/** @param {string} text */
function readNameless(text) {
  const input = new RawDataInput(bytes(text));
  return NbtTag.fromBytes(input, input.readByte());
}

/** @param {NbtTag} tag */
function writeNameless(tag) {
  const output = new RawDataOutput();
  output.writeByte(tag.getId());
  tag.toBytes(output);
  return base64(output.getData());
}

/** @type {import("../wire.js").Operations} */
export const operations = {
  "nbt.roundtrip"(request) {
    if (request.root === "named") return { bytes: base64(readFile(request.bytes).write()) };
    return { bytes: writeNameless(readNameless(request.bytes)) };
  },
  "snbt.parse": (request) => ({ bytes: writeNameless(NbtTag.fromString(fromText(request.text))) }),
  "snbt.print"(request) {
    supported(bytes(request.bytes)[0] !== 0, "no value to print");
    return { text: toText(readNameless(request.bytes).toString()) };
  },
  "region.read"(request) {
    const data = file(request);
    const region = data && NbtRegion.read(data);
    return list(request, [4], (x, z) => {
      const chunk = region?.findChunk(x, z);
      if (!chunk) return undefined;
      const payload = chunk.getFile();
      payload.compression = "none";
      return { timestamp: chunk.timestamp, bytes: base64(payload.write()) };
    });
  },
  "region.write"(request) {
    checkWrite(request, ["gzip", "zlib", "none"]);
    const data = file(request);
    let chunks = data ? NbtRegion.read(data).map((chunk) => chunk) : [];
    for (const step of request.steps) {
      const [x, z] = [step.x & 31, step.z & 31];
      chunks = chunks.filter((chunk) => chunk.x !== x || chunk.z !== z);
      if (step.do === "remove") continue;
      const payload = readFile(step.bytes);
      payload.compression = step.codec;
      chunks.push(NbtChunk.create(x, z, payload, step.timestamp));
    }
    return { files: { [fileName(request)]: base64(new NbtRegion(chunks).write()) } };
  },
};
