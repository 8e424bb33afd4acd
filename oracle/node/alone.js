// `node alone.js LIBRARY JOB INPUT OUTPUT [ARGUMENT]…` calls one library on plain files, with no code of the adapters.
// docs/scoreboard.md lists the jobs.

import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const [library, job, input, output, ...rest] = process.argv.slice(2);
const steps = rest.map((step) => step.split(",")).map(([x, z, codec, time, path]) => ({ x: +x, z: +z, codec: +codec, time: +time, path }));

/** @param {string} path */
const read = (path) => Buffer.from(new Uint8Array(readFileSync(path)).buffer);

/** @param {(x: number, z: number) => Promise<Uint8Array | undefined>} chunkAt */
async function saveChunks(chunkAt) {
  for (let z = 0; z < 32; z++) {
    for (let x = 0; x < 32; x++) {
      await chunkAt(x, z).then(
        (chunk) => chunk && writeFileSync(`${output}/${x}.${z}.nbt`, chunk),
        (error) => writeFileSync(`${output}/${x}.${z}.error`, String(error)),
      );
    }
  }
}

/** @type {Record<string, () => Promise<Record<string, () => any>>>} */
const libraries = {
  async deepslate() {
    const { NbtChunk, NbtFile, NbtRegion, NbtTag, RawDataInput, RawDataOutput } = await import("deepslate/nbt");
    return {
      named: () => NbtFile.read(read(input), { compression: "none" }).write(),
      nameless() {
        const [source, sink] = [new RawDataInput(read(input)), new RawDataOutput()];
        const tag = NbtTag.fromBytes(source, source.readByte());
        sink.writeByte(tag.getId());
        tag.toBytes(sink);
        return sink.getData();
      },
      parse() {
        const file = NbtFile.create();
        file.root.set("v", NbtTag.fromString(read(input).toString()));
        return file.write();
      },
      print: () => NbtFile.read(read(input)).root.get("v")?.toString(),
      read() {
        const region = NbtRegion.read(read(input));
        return saveChunks(async (x, z) => {
          const file = region.findChunk(x, z)?.getFile();
          return file && new NbtFile(file.name, file.root, "none", false, undefined).write();
        });
      },
      write() {
        let region = existsSync(input) ? NbtRegion.read(read(input)) : new NbtRegion([]);
        for (const { x, z, codec, time, path } of steps) {
          const others = region.filter((chunk) => chunk !== region.findChunk(x, z));
          const chunk = new NbtChunk(x, z, codec, time, new Uint8Array());
          if (path) chunk.setRoot(NbtFile.read(read(path)).root);
          region = new NbtRegion(path ? [...others, chunk] : others);
        }
        return region.write();
      },
    };
  },

  async nbtify() {
    const nbt = await import("nbtify");
    /** @param {boolean} rootName */
    const load = (rootName) => nbt.read(read(input), { rootName, endian: "big", compression: null, bedrockLevel: false, strict: false });
    return {
      named: async () => nbt.write(await load(true)),
      nameless: async () => nbt.write(await load(false)),
      parse: () => nbt.write({ v: nbt.parse(read(input).toString()) }),
      print: async () => nbt.stringify(/** @type {any} */ ((await load(true)).data).v),
    };
  },

  async "prismarine-chunk"() {
    const { default: nbt } = await import("prismarine-nbt");
    const { default: provider } = await import("prismarine-provider-anvil");
    const { nbtChunkToPrismarineChunk, prismarineChunkToNbt } = provider.chunk("1.21.1");
    return {
      resave() {
        const column = nbtChunkToPrismarineChunk(nbt.parseUncompressed(read(input)));
        return nbt.writeUncompressed(prismarineChunkToNbt(column, column.x, column.z));
      },
    };
  },

  async "prismarine-nbt"() {
    const { default: nbt } = await import("prismarine-nbt");
    const { big } = nbt.protos;
    return {
      named: () => nbt.writeUncompressed(nbt.parseUncompressed(read(input), "big"), "big"),
      nameless: () => big.createPacketBuffer("anonOptionalNbt", big.parsePacketBuffer("anonOptionalNbt", read(input)).data),
    };
  },

  async "prismarine-provider-anvil"() {
    const { default: nbt } = await import("prismarine-nbt");
    const { default: provider } = await import("prismarine-provider-anvil");
    const Anvil = provider.Anvil("1.21.1");
    return {
      async read() {
        const anvil = new Anvil(dirname(input));
        await saveChunks((x, z) => anvil.loadRaw(x, z).then((/** @type {any} */ chunk) => chunk && nbt.writeUncompressed(chunk)));
        await anvil.close();
      },
      async write() {
        if (existsSync(input)) copyFileSync(input, output);
        const anvil = new Anvil(dirname(output));
        for (const { x, z, path } of steps) await anvil.saveRaw(x, z, nbt.parseUncompressed(read(path)));
        await anvil.close();
      },
    };
  },
};

const result = await (await libraries[library]())[job]();
if (result !== undefined) writeFileSync(output, result);
