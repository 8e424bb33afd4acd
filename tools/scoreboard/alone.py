"""`python alone.py LIBRARY` is an adapter that answers by running the library's stand-alone program on plain files.

A failure that replays through it owes nothing to the library's own adapter, or to an earlier request.
"""

import json
import subprocess
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from peers import PEERS

Json = dict[str, Any]

CODECS = {"gzip": 1, "zlib": 2, "none": 3, "lz4": 4}
# The start of a file whose root has one entry, and that entry's key.
ROOT, KEY = b"\x0a\x00\x00", b"\x00\x01v"


class RejectedError(Exception):
    """The program exited 1, as an uncaught exception or a returned error makes it."""


def call(job: str, source: Path, target: Path, *arguments: str) -> None:
    ran = subprocess.run([*PEERS[sys.argv[1]].alone, job, source, target, *arguments], stdout=sys.stderr)
    if ran.returncode == 1:
        raise RejectedError
    if ran.returncode != 0:
        sys.exit(f"the program ended with status {ran.returncode}")


def convert(job: str, data: bytes, *arguments: str) -> bytes:
    Path("input").write_bytes(data)
    call(job, Path("input"), Path("output"), *arguments)
    return Path("output").read_bytes()


def base64(data: bytes) -> str:
    return b64encode(data).decode()


def roundtrip(request: Json) -> Json:
    return {"bytes": base64(convert(request["root"], b64decode(request["bytes"])))}


def parse(request: Json) -> Json:
    file = convert("parse", request["text"].encode()).removeprefix(ROOT)
    return {"bytes": base64(file[:1] + file[1 + len(KEY) : -1])}


def print_text(request: Json) -> Json:
    value = b64decode(request["bytes"])
    return {"text": convert("print", ROOT + value[:1] + KEY + value[1:] + b"\0").decode()}


def unpack(request: Json) -> Json:
    return {"cells": base64(convert("unpack", b64decode(request["data"]), str(request["size"])))}


def region_paths(request: Json) -> tuple[str, Path, Path]:
    """The region's name, a copy of it as region 0, 0, and an empty folder."""
    name, source, folder = f"r.{request['x']}.{request['z']}.mca", Path("r.0.0.mca"), Path("output")
    if name in request.get("files", {}):
        source.write_bytes(b64decode(request["files"][name]))
    folder.mkdir()
    return name, source, folder


def read(request: Json) -> Json:
    _, source, folder = region_paths(request)
    call("read", source, folder)
    chunks = []
    for file in folder.iterdir():
        x, z = map(int, file.stem.split("."))
        content = {"damaged": "see the program"} if file.suffix == ".error" else {"bytes": base64(file.read_bytes())}
        chunks.append({"x": request["x"] * 32 + x, "z": request["z"] * 32 + z, **content})
    return {"chunks": sorted(chunks, key=lambda chunk: (chunk["z"], chunk["x"]))}


def write(request: Json) -> Json:
    name, source, folder = region_paths(request)
    steps = []
    for index, step in enumerate(request["steps"]):
        steps.append(f"{step['x'] - request['x'] * 32},{step['z'] - request['z'] * 32}")
        if step["do"] == "put":
            Path(f"{index}.nbt").write_bytes(b64decode(step["bytes"]))
            steps[-1] += f",{CODECS[step['codec']]},{step['timestamp']},{index}.nbt"
    call("write", source, folder / source, *steps)
    return {"files": {name: base64((folder / source).read_bytes())}}


def cells(request: Json) -> Json:
    """Only whether the chunk loads, so that wrong cells can never pass for repeated."""
    convert("load", b64decode(request["bytes"]))
    return {}


def resave(request: Json) -> Json:
    return {"bytes": base64(convert("resave", b64decode(request["bytes"])))}


OPERATIONS: dict[str, Callable[[Json], Json]] = {
    "nbt.roundtrip": roundtrip,
    "snbt.parse": parse,
    "snbt.print": print_text,
    "palette.unpack": unpack,
    "region.read": read,
    "region.write": write,
    "chunk.cells": cells,
    "chunk.roundtrip": resave,
}


def answer(request: Json) -> Json:
    if request["op"] == "hello":
        return {"ok": {"name": sys.argv[1], "version": "alone", "ops": list(OPERATIONS)}}
    with TemporaryDirectory() as folder, chdir(folder):
        try:
            return {"ok": OPERATIONS[request["op"]](request)}
        except RejectedError:
            return {"rejected": "the program exited 1"}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
