"""nbtlib: NBT and SNBT."""

from io import BytesIO
from typing import Any

import nbtlib

from wire import Json, Operations, base64, from_text, stream, supported, to_text


def read_nameless(text: str) -> Any:
    source = stream(text)
    kind = source.read(1)[0]
    supported(kind != 0, "no empty root")
    return nbtlib.tag.Base.get_tag(kind).parse(source)


def write_nameless(tag: Any) -> Json:
    output = BytesIO()
    tag.write(output)
    return {"bytes": base64(bytes([tag.tag_id]) + output.getvalue())}


def roundtrip(request: Json) -> Json:
    if request["root"] == "nameless":
        return write_nameless(read_nameless(request["bytes"]))
    output = BytesIO()
    nbtlib.File.parse(stream(request["bytes"])).write(output)
    return {"bytes": base64(output.getvalue())}


def parse(request: Json) -> Json:
    return write_nameless(nbtlib.parse_nbt(from_text(request["text"])))


def print_text(request: Json) -> Json:
    return {"text": to_text(read_nameless(request["bytes"]).snbt(compact=True))}


OPERATIONS: Operations = {"nbt.roundtrip": roundtrip, "snbt.parse": parse, "snbt.print": print_text}
