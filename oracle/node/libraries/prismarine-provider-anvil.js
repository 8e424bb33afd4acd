import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import nbt from "prismarine-nbt";
import provider from "prismarine-provider-anvil";
import { checkWrite, file, fileName, list } from "../region.js";
import { base64, bytes, supported } from "../wire.js";

// `loadRaw` and `saveRaw` are the same at every version.
const Anvil = provider.Anvil("1.21.1");

/**
 * Lends `use` the request's region in a folder of its own.
 * @param {any} request
 * @param {(anvil: any, path: string) => Promise<object>} use
 */
async function withRegion(request, use) {
  const folder = mkdtempSync(join(tmpdir(), "anvil-"));
  const path = join(folder, fileName(request));
  const anvil = new Anvil(folder);
  try {
    writeFileSync(path, file(request) ?? "");
    return await use(anvil, path);
  } finally {
    await anvil.close();
    rmSync(folder, { recursive: true });
  }
}

/** @type {import("../wire.js").Operations} */
export const operations = {
  "region.read": (request) =>
    withRegion(request, (anvil) =>
      list(request, [3, 4], async (x, z) => {
        const chunk = await anvil.loadRaw(x, z);
        if (!chunk) return undefined;
        const { chunkTimestamps } = await anvil.getRegion(x, z);
        return { timestamp: chunkTimestamps[(x & 31) + 32 * (z & 31)] | 0, bytes: base64(nbt.writeUncompressed(chunk)) };
      }),
    ),
  "region.write": (request) =>
    withRegion(request, async (anvil, path) => {
      checkWrite(request, ["zlib"]);
      for (const step of request.steps) {
        supported(step.do === "put", "cannot remove a chunk");
        // The library stamps a chunk with the clock.
        Date.now = () => step.timestamp * 1000;
        await anvil.saveRaw(step.x, step.z, nbt.parseUncompressed(bytes(step.bytes))).catch((/** @type {Error} */ error) => {
          supported(!error.message.startsWith("maximum chunk size"), "no external chunks");
          throw error;
        });
      }
      return { files: { [fileName(request)]: base64(readFileSync(path)) } };
    }),
};
