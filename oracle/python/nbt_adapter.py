"""NBT (twoolie's): NBT files, and regions in gzip and zlib."""

from base64 import b64decode
from io import BytesIO
from unittest.mock import patch

from nbt import nbt, region

from wire import Json, Operations, base64, stream, supported

CODECS = {"gzip": region.COMPRESSION_GZIP, "zlib": region.COMPRESSION_ZLIB}
NO_EXTERNAL = "no external chunks"


def roundtrip(request: Json) -> Json:
    supported(request["root"] == "named", "no nameless root")
    output = BytesIO()
    nbt.NBTFile(buffer=stream(request["bytes"])).write_file(buffer=output)
    return {"bytes": base64(output.getvalue())}


def region_file(request: Json) -> tuple[str, BytesIO]:
    name = f"r.{request['x']}.{request['z']}.mca"
    return name, stream(request.get("files", {}).get(name, ""))


def read(request: Json) -> Json:
    opened = region.RegionFile(fileobj=region_file(request)[1])
    chunks = []
    for slot in sorted(opened.get_metadata(), key=lambda slot: (slot.z, slot.x)):
        x, z = request["x"] * 32 + slot.x, request["z"] * 32 + slot.z
        try:
            data = opened.get_blockdata(slot.x, slot.z)
            chunks.append({"x": x, "z": z, "timestamp": (slot.timestamp ^ 2**31) - 2**31, "bytes": base64(data)})
        except region.RegionFileFormatError as error:
            supported(slot.compression not in (3, 4), f"no codec {slot.compression}")
            supported(f"c.{x}.{z}.mcc" not in request["files"], NO_EXTERNAL)
            chunks.append({"x": x, "z": z, "damaged": str(error)})
    return {"chunks": chunks}


def write(request: Json) -> Json:
    supported(not any(name.endswith(".mcc") for name in request.get("files", {})), NO_EXTERNAL)
    name, file = region_file(request)
    opened = region.RegionFile(fileobj=file)
    for step in request["steps"]:
        x, z = step["x"] - request["x"] * 32, step["z"] - request["z"] * 32
        if step["do"] == "remove":
            opened.unlink_chunk(x, z)
            continue
        # Its COMPRESSION_NONE is 0, which its documentation sets apart from the game's codecs.
        supported(step["codec"] in CODECS, f"does not write {step['codec']}")
        try:
            # The library stamps a chunk with the clock.
            with patch("time.time", return_value=step["timestamp"] % 2**32):
                opened.write_blockdata(x, z, b64decode(step["bytes"]), CODECS[step["codec"]])
        except region.ChunkDataError as error:
            supported("too large" not in str(error), NO_EXTERNAL)
            raise
    return {"files": {name: base64(file.getvalue())}}


OPERATIONS: Operations = {"nbt.roundtrip": roundtrip, "region.read": read, "region.write": write}
