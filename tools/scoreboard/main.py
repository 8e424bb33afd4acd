"""Runs the peer libraries through the harness, and writes reports/scoreboard/ and docs/scoreboard.md."""

import argparse
import json
import shutil
import sys

import faults
import page
from peers import HOME, PEERS, ROOT
from score import Result, score


def publish(results: list[Result]) -> None:
    folder = ROOT / "reports/scoreboard"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for result in results:
        # The host is not hashed, and its command holds this machine's paths.
        report = {**result.report, "host": {key: result.report["host"][key] for key in ("os", "arch")}}
        (folder / f"{result.peer.slug}.json").write_text(json.dumps(report) + "\n")
    path = ROOT / "docs/scoreboard.md"
    path.write_text(page.with_results(path.read_text("utf-8"), results), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/scoreboard/run", description=__doc__)
    parser.add_argument("--chunkproof", default=str(ROOT / "target/release/chunkproof"), metavar="BINARY")
    parser.add_argument("--check", action="store_true", help="change no file of the repository")
    parser.add_argument("--only", action="append", choices=PEERS, metavar="LIBRARY", help="implies --check")
    options = parser.parse_args()
    if not shutil.which(options.chunkproof):
        parser.error(f"{options.chunkproof} is missing: run `cargo build --release`, or give --chunkproof")

    results, problems = [], []
    for name in options.only or PEERS:
        result = score(options.chunkproof, PEERS[name], HOME / "reports" / PEERS[name].slug)
        results.append(result)
        print(f"{page.title(result)}: {len(result.failures)} kinds, in {result.folder}", flush=True)
        problems += [f"{name} alone does not repeat {failure['id']}" for failure in result.unconfirmed]
        problems += [f"{name}: the harness missed or did not shrink: {fault.what}" for fault in faults.missed(result)]
    if not options.check and not options.only:
        publish(results)
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
