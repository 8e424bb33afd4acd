#!/usr/bin/env python3
"""Draws docs/performance.svg from the table in docs/performance.md: each task that was timed against a peer."""

import math
from html import escape
from pathlib import Path
from typing import NamedTuple

DOCS = Path(__file__).resolve().parents[2] / "docs"
ROW, LEFT, PER_DOUBLING, TOP = 26, 400, 56, 34
TIMES = "\N{MULTIPLICATION SIGN}"
TICKS = (0.5, 1, 2, 4, 8, 16, 32, 64)
STYLE = """text{font:13px system-ui,sans-serif;fill:#1f2328}.peer{fill:#59636e}line{stroke:#d1d9e0}
rect{fill:#1a7f37}rect.slower{fill:#cf222e}@media (prefers-color-scheme:dark){text{fill:#e6edf3}.peer{fill:#9198a1}
line{stroke:#3d444d}rect{fill:#3fb950}rect.slower{fill:#f85149}}"""


class Bar(NamedTuple):
    task: str
    peer: str
    ratio: float


def bars(page: str) -> list[Bar]:
    """The first input of each task and peer."""
    found: list[Bar] = []
    first_input: dict[str, str] = {}
    for line in page.splitlines():
        cells = [cell.strip().replace("`", "") for cell in line.split("|")]
        is_against_peer = len(cells) == 9 and cells[6].endswith("as fast") and cells[4] != "one thread"
        if is_against_peer and first_input.setdefault(cells[1], cells[2]) == cells[2]:
            found.append(Bar(cells[1], cells[4], float(cells[6].split(TIMES)[0])))
    return sorted(found, key=lambda bar: -bar.ratio)


def place(ratio: float) -> float:
    return round(LEFT + PER_DOUBLING * math.log2(ratio), 1)


def draw(rows: list[Bar]) -> str:
    height = TOP + ROW * len(rows) + 8
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 {height}"><style>{STYLE}</style>']
    parts.append('<text x="8" y="18" font-weight="600">Times as fast as a peer, on one thread</text>')
    for tick in TICKS:
        parts.append(f'<line x1="{place(tick)}" x2="{place(tick)}" y1="{TOP - 8}" y2="{height}"/>')
        parts.append(f'<text class="peer" x="{place(tick)}" y="18" text-anchor="middle">{tick}{TIMES}</text>')
    for index, (task, peer, ratio) in enumerate(rows):
        top, (start, end) = TOP + ROW * index, sorted((LEFT, place(ratio)))
        parts.append(f'<text x="8" y="{top + 13}">{escape(task)} <tspan class="peer">{escape(peer)}</tspan></text>')
        kind = ' class="slower"' if ratio < 1 else ""
        parts.append(f'<rect{kind} x="{start}" y="{top}" width="{end - start:.1f}" height="17" rx="2"/>')
        parts.append(f'<text x="{end + 6}" y="{top + 13}">{ratio:.3g}{TIMES}</text>')
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "performance.svg").write_text(draw(bars((DOCS / "performance.md").read_text("utf-8"))), "utf-8")
