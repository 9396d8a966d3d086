#!/usr/bin/env python3
"""Checks that folders include one way only, and that each keeps to its job.

Only store/ may use SQLite, and only cli/ may print or exit. See docs/architecture.md.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STAGES = {"ingest", "correlate", "report"}
FOUNDATION = {"base", "model", "store", "detect"}
MAY_INCLUDE: dict[str, set[str]] = {
    "base": set(),
    "model": {"base"},
    "store": {"base", "model"},
    "detect": {"base", "model"},
    **{stage: FOUNDATION for stage in STAGES},
    "pipeline": FOUNDATION | STAGES,
    "cli": FOUNDATION | STAGES | {"pipeline"},
}
INCLUDE = re.compile(r'#include "(\w+)/')
RESERVED = {
    "store": re.compile(r"\bsqlite3"),
    "cli": re.compile(r"\b(?:printf|puts|putchar|perror|_?exit)\(|\bf\w+\(.*\bstd(?:out|err)\b"),
}


def faults_in(folder: str, line: str) -> Iterator[str]:
    included = INCLUDE.match(line)
    if included and included[1] != folder and included[1] not in MAY_INCLUDE[folder]:
        yield f"{folder}/ may not include from {included[1]}/"
    code = re.sub(r'"(?:\\.|[^"])*"|/\*.*|^ *\*.*|__attribute__.*', "", line)
    for owner, pattern in RESERVED.items():
        used = pattern.search(code)
        if used and folder != owner:
            yield f"only {owner}/ may use '{used[0]}'"


def main() -> int:
    faults = [
        f"{path.relative_to(ROOT)}:{number}: {fault}"
        for folder in sorted(MAY_INCLUDE)
        for path in sorted((ROOT / folder).rglob("*.[ch]*"))
        if path.suffix in (".c", ".h", ".cpp")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        for fault in faults_in(folder, line)
    ]
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
