"""`python alone.py LIBRARY JOB INPUT OUTPUT [ARGUMENT]…` calls one library on plain files.

It shares no code with the adapters. docs/scoreboard.md lists the jobs.
"""

import sys
from io import BytesIO
from pathlib import Path


def with_nbtlib(job: str, source: Path, target: Path, _: list[str]) -> None:
    import nbtlib

    if job == "named":
        nbtlib.File.parse(BytesIO(source.read_bytes())).save(target)
    elif job == "nameless":
        with source.open("rb") as reader, target.open("wb") as writer:
            kind = reader.read(1)
            writer.write(kind)
            nbtlib.tag.Base.get_tag(kind[0]).parse(reader).write(writer)
    elif job == "parse":
        nbtlib.File({"v": nbtlib.parse_nbt(source.read_bytes().decode())}).save(target)
    elif job == "print":
        target.write_bytes(nbtlib.serialize_tag(nbtlib.load(source)["v"], compact=True).encode())


def with_nbt(job: str, source: Path, target: Path, steps: list[str]) -> None:
    from nbt import nbt, region

    if job == "named":
        with source.open("rb") as reader, target.open("wb") as writer:
            nbt.NBTFile(buffer=reader).write_file(buffer=writer)
    elif job == "read":
        opened = region.RegionFile(str(source))
        for slot in opened.get_metadata():
            try:
                (target / f"{slot.x}.{slot.z}.nbt").write_bytes(opened.get_blockdata(slot.x, slot.z))
            except region.RegionFileFormatError as error:
                (target / f"{slot.x}.{slot.z}.error").write_text(str(error))
    elif job == "write":
        target.write_bytes(source.read_bytes() if source.exists() else b"")
        opened = region.RegionFile(str(target))
        for x, z, *chunk in (step.split(",") for step in steps):
            if chunk:
                opened.write_blockdata(int(x), int(z), Path(chunk[2]).read_bytes(), int(chunk[0]))
            else:
                opened.unlink_chunk(int(x), int(z))
        opened.close()


if __name__ == "__main__":
    # A RecursionError shrinks to the very depth that overflows, so leave no more stack than an adapter has.
    sys.setrecursionlimit(sys.getrecursionlimit() - 10)
    library, job, source, target, *rest = sys.argv[1:]
    {"nbtlib": with_nbtlib, "NBT": with_nbt}[library](job, Path(source), Path(target), rest)
