"""Rewrites the docs' tables from the benchmark runs in docs/results. With --check, only compares.

A table stands between `<!-- table EXECUTABLE KIND [ARGUMENTS] -->` and `<!-- end -->`. The
README's is `<!-- table all -->`.
"""

import re
import sys
from collections.abc import Callable

from tables.contests import python_calls, python_contests, reading, tensor_peers, tensorly
from tables.grids import grid
from tables.headlines import all_headlines, every_peer, headlines, measured_apart, scratch, textbook
from tables.sweeps import by_block_size, by_size, times
from tables.writing import ROOT, load, machine

BLOCK = re.compile(r"(<!-- table ([^>]+?) -->\n).*?(<!-- end -->)", re.DOTALL)

KINDS: dict[str, Callable[..., str]] = {
    "machine": machine,
    "headlines": headlines,
    "every-peer": every_peer,
    "textbook": textbook,
    "note": measured_apart,
    "grid": grid,
    "scratch": scratch,
    "sizes": by_size,
    "times": times,
    "block-sizes": by_block_size,
    "calls": python_calls,
    "contests": python_contests,
    "peers": tensor_peers,
    "tensorly": tensorly,
    "reading": reading,
}


def render(block: re.Match[str]) -> str:
    if block[2] == "all":
        return block[1] + all_headlines() + block[3]
    executable, kind, *arguments = block[2].split()
    return block[1] + KINDS[kind](load(executable), *arguments) + block[3]


def main() -> int:
    stale = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("Project*/README.md")]:
        text = page.read_text(encoding="utf-8")
        current = BLOCK.sub(render, text)
        if current != text and "--check" in sys.argv:
            stale.append(page)
            print(f"{page.relative_to(ROOT)}: a table differs from docs/results; run `make docs`")
        elif current != text:
            page.write_text(current, encoding="utf-8")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
