import nbt from "prismarine-nbt";
import { base64, bytes } from "../wire.js";

/** @type {import("../wire.js").Operations} */
export const operations = {
  "nbt.roundtrip"(request) {
    const input = bytes(request.bytes);
    if (request.root === "named") return { bytes: base64(nbt.writeUncompressed(nbt.parseUncompressed(input))) };
    // The type that PrismarineJS's network protocol uses.
    const { data } = nbt.protos.big.parsePacketBuffer("anonOptionalNbt", input);
    return { bytes: base64(nbt.protos.big.createPacketBuffer("anonOptionalNbt", data)) };
  },
};
