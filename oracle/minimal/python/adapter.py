"""A complete adapter. Put your library in the place of `tiny_nbt`."""

import json
import sys
from base64 import b64decode, b64encode
from typing import Any

import tiny_nbt


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["op"] == "hello":
        return {"ok": {"name": "tiny-nbt", "version": "1.0.0", "ops": ["nbt.roundtrip"]}}
    data = b64decode(request["bytes"])
    try:
        written = tiny_nbt.copy(data, named=request["root"] == "named")
    except Exception as error:
        return {"rejected": repr(error)}
    return {"ok": {"bytes": b64encode(written).decode()}}


for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], **answer(request)}), flush=True)
