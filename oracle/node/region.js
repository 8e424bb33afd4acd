// What the adapters of region libraries share. None of them has LZ4 or external chunks.

import { bytes, supported } from "./wire.js";

/** @typedef {{ x: number, z: number, files?: Record<string, string> }} RegionRequest */

/** @param {RegionRequest} request */
export function fileName({ x, z }) {
  return `r.${x}.${z}.mca`;
}

/** @param {RegionRequest} request */
export function file(request) {
  const text = request.files?.[fileName(request)];
  return text === undefined ? undefined : bytes(text);
}

/**
 * Lists what `read` makes of each slot. It gives a chunk's fields, or throws for a damaged one.
 * @param {RegionRequest} request
 * @param {number[]} lacking the game's codecs that the library does not have
 * @param {(x: number, z: number) => Promise<object | undefined> | object | undefined} read
 */
export async function list(request, lacking, read) {
  const data = file(request);
  const chunks = [];
  for (let slot = 0; data && slot < 1024; slot++) {
    const [x, z] = [request.x * 32 + (slot & 31), request.z * 32 + (slot >> 5)];
    try {
      const chunk = await read(x, z);
      if (chunk) chunks.push({ x, z, ...chunk });
    } catch (error) {
      const codec = data[((data[4 * slot] << 16) | (data[4 * slot + 1] << 8) | data[4 * slot + 2]) * 4096 + 4];
      supported(!lacking.includes(codec), `no codec ${codec}`);
      supported(request.files?.[`c.${x}.${z}.mcc`] === undefined, "no external chunks");
      chunks.push({ x, z, damaged: String(error) });
    }
  }
  return { chunks };
}

/**
 * Checks that the library has what a write needs, and does the part that it leaves to its caller.
 * @param {RegionRequest & { steps: { x: number, z: number, codec?: string }[] }} request
 * @param {string[]} codecs those that the library writes
 */
export function checkWrite(request, codecs) {
  supported(!Object.keys(request.files ?? {}).some((name) => name.endsWith(".mcc")), "no external chunks");
  for (const { x, z, codec } of request.steps) {
    supported(codec === undefined || codecs.includes(codec), `does not write ${codec}`);
    if (x >> 5 !== request.x || z >> 5 !== request.z) throw new Error("outside the region");
  }
}
