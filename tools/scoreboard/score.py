"""Runs one peer through the harness, and reproduces its failures against the library alone."""

import json
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peers import Peer

Json = dict[str, Any]

# A backtrace for each of a library's panics would take most of its run.
ENVIRONMENT = {**os.environ, "RUST_BACKTRACE": "0", "GITHUB_ACTIONS": ""}
# Seconds. Each answer starts a program, and a slow start must not pass for a hang.
ALONE_TIMEOUT = 30
# A library that keeps keys in a hash map prints them in another order each time.
TRIES = 10


@dataclass(frozen=True)
class Result:
    peer: Peer
    folder: Path
    report: Json
    failures: list[Json]
    """The files of `failures/`, in the report's order."""
    unconfirmed: list[Json]
    """Those that the library alone did not repeat."""


def chunkproof(binary: str, peer: Peer, timeout: int, *arguments: str | Path) -> Json:
    command = [binary, *arguments, "--timeout", str(timeout), "--json"]
    command += ["--data-version", str(peer.data_version)] if peer.data_version else []
    ran = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
    if ran.returncode not in (0, 1):
        sys.exit(f"{shlex.join(map(str, command))}\n{ran.stderr}")
    answer: Json = json.loads(ran.stdout)
    return answer


def repeats_alone(binary: str, peer: Peer, file: Path, failure: Json) -> bool:
    alone = shlex.join([sys.executable, str(Path(__file__).with_name("alone.py")), peer.name])
    replays = (chunkproof(binary, peer, ALONE_TIMEOUT, "replay", file, "--candidate", alone) for _ in range(TRIES))
    found = (replay["failure"] for replay in replays)
    return any(again and all(again[field] == failure[field] for field in ("outcome", "rule")) for again in found)


def score(binary: str, peer: Peer, folder: Path) -> Result:
    report = chunkproof(binary, peer, peer.timeout, "run", "--candidate", shlex.join(peer.adapter), "--out", folder)
    failures, unconfirmed = [], []
    for group in report["failures"]:
        file = folder / "failures" / f"{group['id']}.json"
        failure = json.loads(file.read_bytes())
        failures.append(failure)
        if failure["outcome"] != "unsupported" and not repeats_alone(binary, peer, file, failure):
            unconfirmed.append(failure)
    return Result(peer, folder, report, failures, unconfirmed)
