import nbt from "prismarine-nbt";
import provider from "prismarine-provider-anvil";
import { base64, bytes, supported } from "../wire.js";

// The newest version that prismarine-provider-anvil, which turns NBT into a prismarine-chunk and back, is tested with.
const [VERSION, DATA_VERSION] = ["1.21.1", 3955];
const { nbtChunkToPrismarineChunk, prismarineChunkToNbt } = provider.chunk(VERSION);

/** @type {import("../wire.js").Operations} */
export const operations = {
  "chunk.roundtrip"(request) {
    const tag = nbt.parseUncompressed(bytes(request.bytes));
    supported(tag.value.DataVersion?.value === DATA_VERSION, `opened for ${VERSION}`);
    const column = nbtChunkToPrismarineChunk(tag);
    return { bytes: base64(nbt.writeUncompressed(prismarineChunkToNbt(column, column.x, column.z))) };
  },
};
