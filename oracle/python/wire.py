"""The protocol's values."""

import re
import struct
from base64 import b64decode, b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any

Json = dict[str, Any]
Operations = dict[str, Callable[[Json], Json]]


class UnsupportedError(Exception):
    """The library has no such feature."""


def supported(condition: bool, lack: str) -> None:
    """Answers `unsupported` unless the library has the feature that a request needs."""
    if not condition:
        raise UnsupportedError(lack)


def stream(text: str) -> BytesIO:
    return BytesIO(b64decode(text))


def base64(data: bytes) -> str:
    return b64encode(data).decode()


def from_text(text: str | Json) -> str:
    if isinstance(text, str):
        return text
    return struct.pack(f">{len(text['utf16'])}H", *text["utf16"]).decode("utf-16-be", "surrogatepass")


def to_text(string: str) -> str | Json:
    if not re.search("[\ud800-\udfff]", string):
        return string
    return {"utf16": [unit for (unit,) in struct.iter_unpack(">H", string.encode("utf-16-be", "surrogatepass"))]}
