"""Stands in for a library: checks NBT and copies it, without building a tree."""

import re
from io import BytesIO

NUMBERS = {1: 1, 2: 2, 3: 4, 4: 8, 5: 4, 6: 8}
ARRAYS = {7: 1, 11: 4, 12: 8}
MODIFIED_UTF8 = re.compile(rb"(?:[\0-\x7f]|[\xc0-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2})*")


def take(source: BytesIO, length: int) -> bytes:
    if len(data := source.read(length)) < length:
        raise ValueError("ends early")
    return data


def unsigned(source: BytesIO, width: int) -> int:
    """A negative length reads as one longer than any input."""
    return int.from_bytes(take(source, width), "big")


def skip(source: BytesIO, tag: int, depth: int) -> None:
    if tag in NUMBERS:
        take(source, NUMBERS[tag])
    elif tag in ARRAYS:
        take(source, ARRAYS[tag] * unsigned(source, 4))
    elif tag == 8:
        if not MODIFIED_UTF8.fullmatch(take(source, unsigned(source, 2))):
            raise ValueError("not modified UTF-8")
    elif tag == 9 and depth < 512:
        element = unsigned(source, 1)
        for _ in range(unsigned(source, 4)):
            skip(source, element, depth + 1)
    elif tag == 10 and depth < 512:
        while entry := unsigned(source, 1):
            skip(source, 8, depth)
            skip(source, entry, depth + 1)
    else:
        raise ValueError(f"tag {tag} at depth {depth}")


def copy(data: bytes, named: bool) -> bytes:
    source = BytesIO(data)
    tag = unsigned(source, 1)
    if named:
        if tag != 10:
            raise ValueError("the root is not a compound")
        take(source, unsigned(source, 2))
    if tag:
        skip(source, tag, 0)
    return data[: source.tell()]
