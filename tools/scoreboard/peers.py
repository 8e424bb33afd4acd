"""The libraries on the scoreboard, and how to start each."""

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("CHUNKPROOF_PEERS", ROOT / "target/peers"))

# A small heap makes a library that allocates without end fail soon, and alike on every machine.
NODE = ["node", "--max-old-space-size=512"]
PYTHON = [f"{HOME}/venv/bin/python"]

# For each language, the commands of its adapter and of its stand-alone program.
COMMANDS = {
    "Rust": ([f"{HOME}/build/debug/peer-adapters"], [f"{HOME}/build/debug/alone"]),
    "JavaScript": ([*NODE, f"{ROOT}/oracle/node/adapter.js"], [*NODE, f"{ROOT}/oracle/node/alone.js"]),
    "Python": ([*PYTHON, f"{ROOT}/oracle/python/adapter.py"], [*PYTHON, f"{ROOT}/oracle/python/alone.py"]),
}


@dataclass(frozen=True)
class Peer:
    name: str
    language: str
    note: str
    """What a reader should know of how it is called, in Markdown."""
    timeout: int = 10
    """Seconds. Less for a library that hangs on many cases, each of which takes this long."""
    data_version: int | None = None
    """The version that it is judged at, if it says that it is for an older one."""

    @property
    def slug(self) -> str:
        return self.name.replace("::", "-")

    @property
    def adapter(self) -> list[str]:
        return [*COMMANDS[self.language][0], self.name]

    @property
    def alone(self) -> list[str]:
        return [*COMMANDS[self.language][1], self.name]


PEERS = {
    peer.name: peer
    for peer in [
        Peer("deepslate", "JavaScript", "`NbtFile`, `NbtTag` and `NbtRegion`."),
        Peer(
            "fastanvil",
            "Rust",
            "`Region`, `expand_blockstates` and `CurrentJavaChunk`. It is made for maps, and keeps no timestamps.",
        ),
        Peer("fastnbt", "Rust", "`Value`, with `network_nbt` options for a nameless root."),
        Peer("fastsnbt", "Rust", "To and from fastnbt's `Value`, which also reads and writes the bytes."),
        Peer("mca", "Rust", "`RegionReader` and `RegionWriter`."),
        Peer("na_nbt", "Rust", "`read_owned`. It leaves strings undecoded until they are asked for."),
        Peer("NBT", "Python", "`NBTFile` and `RegionFile`. By design it salvages what it can of a damaged chunk."),
        Peer(
            "nbtify", "JavaScript", "`read` with Java's format given and `strict` off, `write`, `parse`, `stringify`."
        ),
        Peer(
            "nbtlib",
            "Python",
            "`File.parse`, `parse_nbt` and `snbt`, under Python's default recursion limit. It reads from memory here; "
            "from a file, Python itself refuses most negative lengths.",
            timeout=1,
        ),
        Peer(
            "prismarine-chunk",
            "JavaScript",
            "A column made from NBT and turned back by prismarine-provider-anvil, at 1.21.1; that refuses 26.x as an "
            "unsupported version. A column holds blocks, biomes, light and block entities, and by design nothing else. "
            "With prismarine-nbt 2.8.0, `isLightOn` is written as an End tag, which cuts off the keys after it.",
            data_version=3955,
        ),
        Peer(
            "prismarine-nbt", "JavaScript", "`parseUncompressed`, and the type `anonOptionalNbt` for a nameless root."
        ),
        Peer("prismarine-provider-anvil", "JavaScript", "`loadRaw` and `saveRaw`."),
        Peer("quartz_nbt", "Rust", "`io::read_nbt`, `io::write_nbt`, `snbt::parse` and `to_snbt`."),
        Peer("simdnbt::borrow", "Rust", "`read` and `write`. By design it does not check strings while parsing."),
        Peer("simdnbt::owned", "Rust", "`read` or `read_optional_tag`, and `write`. It does not check strings either."),
        Peer("valence_nbt", "Rust", "`from_binary`, `to_binary` and the `snbt` module."),
    ]
}
