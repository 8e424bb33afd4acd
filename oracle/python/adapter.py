"""`python adapter.py LIBRARY` serves one Python library over the chunkproof protocol.

Whatever the library raises is a rejection.
"""

import json
import sys
from importlib import import_module, metadata

from wire import Json, Operations, UnsupportedError

MODULES = {"nbtlib": "nbtlib_adapter", "NBT": "nbt_adapter"}


def answer(name: str, operations: Operations, request: Json) -> Json:
    if request["op"] == "hello":
        return {"ok": {"name": name, "version": metadata.version(name), "ops": list(operations)}}
    operation = operations[request["op"]]
    try:
        return {"ok": operation(request)}
    except UnsupportedError as lack:
        return {"unsupported": str(lack)}
    except Exception as error:
        return {"rejected": ascii(error)[:200]}


def main() -> None:
    name = sys.argv[1]
    operations: Operations = import_module(MODULES[name]).OPERATIONS
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer(name, operations, request)}), flush=True)


if __name__ == "__main__":
    main()
