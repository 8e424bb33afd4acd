"""Faults that were found in the pinned libraries without the harness. It must find each of them again."""

import re
from base64 import b64decode
from dataclasses import dataclass

from score import Json, Result

NBT, PARSE, PRINT, READ, WRITE = "nbt.roundtrip", "snbt.parse", "snbt.print", "region.read", "region.write"
EMOJI, NUL, SURROGATE, LONG = r"past U\+FFFF", r"U\+0000", "a lone surrogate", "a long string"
SMALL = 32


@dataclass(frozen=True)
class Fault:
    library: str
    what: str
    op: str
    rule: str
    sign: str
    """A pattern in the failure's cause, its input or what was found."""

    def is_shown_by(self, failure: Json) -> bool:
        is_small = self.op != NBT or self.sign == LONG or len(b64decode(failure["request"].get("bytes", ""))) <= SMALL
        text = f"{failure['cause']}\n{failure['input']}\n{failure['found']}"
        return (
            (failure["op"], failure["rule"]) == (self.op, self.rule) and is_small and bool(re.search(self.sign, text))
        )


FAULTS = [
    Fault("deepslate", "leaves the header out of the sector count", WRITE, "accept-valid", "409[2-6] bytes"),
    Fault("deepslate", "prints [L;1L] as [I;1L]", PRINT, "accept-valid", r"\[L;"),
    Fault("deepslate", "does not unwrap a mixed list", PRINT, "printed-since-1-21-5", "a mixed list"),
    Fault("deepslate", "refuses a string of 40,000 bytes", NBT, "accept-valid", LONG),
    Fault("fastanvil", "refuses the palettes of 26.3", "chunk.cells", "accept-valid", "26.3"),
    Fault("fastnbt", "refuses a lone surrogate", NBT, "accept-valid", SURROGATE),
    Fault("fastsnbt", r'reads "\n" as "n"', PARSE, "printed-since-1-21-5", "an escaped control character"),
    Fault("mca", "cuts the sector count of a chunk past 1 MiB", WRITE, "chunk-readable", r"put .*: 1\d{6} bytes"),
    Fault("mca", "panics on the stub of an external chunk", READ, "crash", "external"),
    Fault("mca", "writes no LZ4 end mark", WRITE, "lz4-end-mark", "lz4"),
    Fault("NBT", "refuses NUL", NBT, "accept-valid", NUL),
    Fault("NBT", "refuses an emoji", NBT, "accept-valid", EMOJI),
    Fault("NBT", "refuses a string of 40,000 bytes", NBT, "accept-valid", LONG),
    Fault("nbtify", "strips a leading U+FEFF", NBT, "string-kept", r"U\+FEFF"),
    Fault("nbtify", "refuses [L;1L]", PARSE, "accept-valid", r"\[L;"),
    Fault("nbtlib", "turns an emoji into U+FFFD", NBT, "string-kept", EMOJI),
    Fault("nbtlib", "turns NUL into U+FFFD", NBT, "string-kept", NUL),
    Fault("nbtlib", "accepts a file that ends early", NBT, "reject-truncated", "ends early"),
    Fault("prismarine-nbt", "turns an emoji into U+FFFD", NBT, "string-kept", EMOJI),
    Fault("prismarine-nbt", "turns NUL into U+FFFD", NBT, "string-kept", NUL),
    Fault("prismarine-nbt", "writes junk for the key __proto__", NBT, "keys-kept", "__proto__"),
    Fault("quartz_nbt", "refuses a lone surrogate", NBT, "accept-valid", SURROGATE),
    Fault("quartz_nbt", "panics on a negative length", NBT, "crash", "a negative length"),
    Fault("simdnbt::borrow", "drops the length of a list of lists", NBT, "readable-output", r"\[\["),
    Fault("valence_nbt", "refuses a lone surrogate", NBT, "accept-valid", SURROGATE),
]


def missed(result: Result) -> list[Fault]:
    faults = [fault for fault in FAULTS if fault.library == result.peer.name]
    return [fault for fault in faults if not any(map(fault.is_shown_by, result.failures))]
