#!/usr/bin/env python3
"""Times small cases through one long-lived adapter against a process for each case, and shows peak memory.

    tools/harness_speed.py target/release/chunkproof [ADAPTER...]

The adapter is `chunkproof adapter` unless one is given. Both ways use one adapter process at a time.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

BASELINE_CASES = 200
CONVERSATION = (
    b'{"id":0,"op":"hello","protocol":1}\n{"id":1,"op":"nbt.roundtrip","root":"named","bytes":"CgAAAQABYQEA"}\n'
)


class Timing(NamedTuple):
    cases: int
    seconds: float
    cpu_seconds: float
    peak_kib: int


def wait(process: subprocess.Popen[bytes]) -> tuple[bytes, float, int]:
    """The output of a process, and the CPU time and peak memory of it and its children."""
    assert process.stdout is not None
    with process.stdout:
        output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{process.args!r} exited with {process.returncode}")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def process_for_each_case(adapter: list[str]) -> Timing:
    started, cpu_seconds = time.perf_counter(), 0.0
    for _ in range(BASELINE_CASES):
        process = subprocess.Popen(adapter, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin is not None
        with process.stdin:
            process.stdin.write(CONVERSATION)
        cpu_seconds += wait(process)[1]
    return Timing(BASELINE_CASES, time.perf_counter() - started, cpu_seconds, 0)


def long_lived(chunkproof: str, adapter: list[str], cases: int) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        command = [chunkproof, "run", "--json", "--jobs", "1", "--suite", "nbt", "--cases", str(cases), "--out", out]
        started = time.perf_counter()
        process = subprocess.Popen([*command, "--candidate", shlex.join(adapter)], stdout=subprocess.PIPE)
        report, cpu_seconds, peak_kib = wait(process)
        return Timing(json.loads(report)["suites"][0]["cases"], time.perf_counter() - started, cpu_seconds, peak_kib)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    chunkproof = sys.argv[1]
    adapter = sys.argv[2:] or [chunkproof, "adapter"]
    baseline = process_for_each_case(adapter)
    rows = [("a process a case", baseline)]
    rows += [("long-lived", long_lived(chunkproof, adapter, cases)) for cases in (100_000, 1_000_000)]
    print(f"{'':<17}{'cases':>10}{'a second':>10}{'a CPU second':>14}{'times':>7}{'by CPU':>8}{'peak MiB':>10}")
    for name, timing in rows:
        rate, cpu_rate = timing.cases / timing.seconds, timing.cases / timing.cpu_seconds
        times, cpu_times = rate * baseline.seconds / baseline.cases, cpu_rate * baseline.cpu_seconds / baseline.cases
        peak = f"{timing.peak_kib / 1024:.1f}" if timing.peak_kib else ""
        print(f"{name:<17}{timing.cases:>10,}{rate:>10,.0f}{cpu_rate:>14,.0f}{times:>7.0f}{cpu_times:>8.0f}{peak:>10}")


if __name__ == "__main__":
    main()
