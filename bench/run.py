"""Times sandtrail beside its peers, and prints the ratios and its peak memory.

Inputs are made under build/bench on first use. Each command runs three times in turn with its peer,
and the least wall time counts. Exits 1 when a target is missed.
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bench"
OUT = WORK / "out"
SANDTRAIL = shlex.quote(os.environ.get("SANDTRAIL", str(ROOT / "build" / "sandtrail")))
DUCKDB = ROOT / "build" / "tools" / "duckdb" / "bin"
CALLS = 17_600
MB = 1_000_000

MAKERS: dict[str, Callable[[Path], None]] = {
    "audit.log": lambda path: inputs.write(path, inputs.audit_log(160_000)),
    "audit-x10.log": lambda path: inputs.write(path, inputs.audit_log(1_600_000)),
    "cloudtrail.jsonl": lambda path: inputs.write(path, inputs.cloudtrail_lines(200 * MB)),
    "cloudtrail-x10.jsonl": lambda path: inputs.write(path, inputs.cloudtrail_lines(2000 * MB)),
    "access.log": lambda path: inputs.write(path, inputs.access_log(900_000)),
    "access-x10.log": lambda path: inputs.write(path, inputs.access_log(9_000_000)),
    "transcripts": lambda path: inputs.transcripts(path, CALLS),
    "transcripts-x10": lambda path: inputs.transcripts(path, 10 * CALLS),
    "small-transcripts": lambda path: inputs.small_transcripts(path, 141_000),
    "access.db": lambda path: make_store(path, "access.log"),
    "case": lambda path: inputs.tiled_case(path, CALLS),
    "case-x10": lambda path: inputs.tiled_case(path, 10 * CALLS),
}

LIST_CALLS = ('(select(.type == "assistant") | .message.content[] | select(.type == "tool_use")),'
              ' (.payload | select(.type? // "" | endswith("_call"))) | {name, input, arguments}')


@dataclass
class Benchmark:
    """Commands are for the shell, in WORK. Any word of theirs that MAKERS has is made first."""
    name: str
    ours: str
    peer_name: str = ""
    peer: str = ""
    most_ratio: float = 0
    most_mb: int = 256


def ingest(path: str) -> str:
    return f"{SANDTRAIL} ingest out/case.db {path}"


def replay(path: str) -> str:
    return f"{SANDTRAIL} replay {path} -o out/replay"


def analyse(path: str) -> str:
    return f"{SANDTRAIL} analyse {path} -o out/analysis"


USUAL = [
    Benchmark("auditd", ingest("audit.log"), "aureport", "aureport -x -if audit.log", 1),
    Benchmark("cloudtrail", ingest("cloudtrail.jsonl"), "DuckDB",
              "duckdb out/peer.db \"CREATE TABLE trail AS SELECT * FROM"
              " read_json('cloudtrail.jsonl') ORDER BY eventTime\"", 1),
    Benchmark("access", ingest("access.log"), "lnav",
              "env HOME=out lnav -n -c ';SELECT sc_status, count(*) FROM access_log GROUP BY 1'"
              " access.log", 2),
    Benchmark("replay", replay("transcripts"), "jq",
              f"jq -c {shlex.quote(LIST_CALLS)} transcripts/*", 1 / 3),
    Benchmark("analyse", analyse("case"), "unpack, hash, pack",
              "mkfifo out/pipe; openssl sha256 out/pipe &"
              " find case -type f -exec zstd -dcf {} + | tee out/pipe | zstd -1 > out/all.zst;"
              " wait", 2, 1000),
]
OPTIONAL = [
    Benchmark("auditd-x10", ingest("audit-x10.log"), "a tenth", ingest("audit.log"), 12),
    Benchmark("cloudtrail-x10", ingest("cloudtrail-x10.jsonl"), "a tenth",
              ingest("cloudtrail.jsonl"), 12),
    Benchmark("access-x10", ingest("access-x10.log"), "a tenth", ingest("access.log"), 12),
    Benchmark("replay-x10", replay("transcripts-x10"), "a tenth", replay("transcripts"), 12),
    Benchmark("analyse-x10", analyse("case-x10"), "a tenth", analyse("case"), 12, 10_000),
    Benchmark("replay-store", replay("access.db")),
    Benchmark("small-transcripts", replay("small-transcripts")),
    Benchmark("sigma", replay("transcripts") + ' --rules "$SIGMA_RULES"', "built-in rules",
              replay("transcripts"), 1.5),
]


@dataclass(order=True)
class Measure:
    wall_s: float
    cpu_s: float
    peak_mb: float


def make_inputs(command: str) -> None:
    for word in shlex.split(command):
        if word in MAKERS and not (WORK / word).exists():
            print(f"making {word}", file=sys.stderr)
            # In a process of its own: a child's peak memory counts its parent's at the fork.
            subprocess.run([sys.executable, __file__, "--make", word], check=True)


def make_input(name: str) -> None:
    partial = WORK / f"{name}.partial"
    MAKERS[name](partial)
    partial.rename(WORK / name)


def make_store(path: Path, log: str) -> None:
    make_inputs(log)
    subprocess.run(f"{SANDTRAIL} ingest {path.name} {log}", shell=True, cwd=WORK, check=True,
                   stdout=subprocess.DEVNULL)


def measure(command: str) -> Measure:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    with open(OUT / "errors", "w") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, shell=True, cwd=WORK, stdin=subprocess.DEVNULL,
                                 stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {command}\n{(OUT / 'errors').read_text()}")
    return Measure(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / MB)


def run(benchmark: Benchmark, rounds: int) -> bool:
    commands = [command for command in (benchmark.ours, benchmark.peer) if command]
    for command in commands:
        make_inputs(command)
    taken = [[measure(command) for command in commands] for _ in range(rounds)]
    ours, peer = min(row[0] for row in taken), min(row[-1] for row in taken)
    peak_mb, ratio = max(row[0].peak_mb for row in taken), ours.wall_s / peer.wall_s
    met = peak_mb <= benchmark.most_mb and (not benchmark.peer or ratio <= benchmark.most_ratio)
    line = f"{benchmark.name:18}{ours.wall_s:7.2f}{ours.cpu_s:7.2f}{peak_mb:8.0f}  "
    if benchmark.peer:
        line += (f"{benchmark.peer_name:19}{peer.wall_s:7.2f}{peer.cpu_s:7.2f}{ratio:7.2f}"
                 f"{benchmark.most_ratio:8.2f}")
    print(f"{line:92}{'met' if met else 'MISSED'}", flush=True)
    return met


def main() -> int:
    known = {benchmark.name: benchmark for benchmark in USUAL + OPTIONAL}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"any of {', '.join(known)} (default: the first {len(USUAL)})")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each command (default: 3)")
    parser.add_argument("--sigma", type=Path, metavar="DIR", help="the rules that 'sigma' loads")
    parser.add_argument("--make", choices=MAKERS, metavar="INPUT", help="only make this input")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"unknown benchmark '{min(unknown)}'")
    if "sigma" in options.names and not options.sigma:
        parser.error("'sigma' needs --sigma DIR, such as a checkout of SigmaHQ's rules")
    WORK.mkdir(parents=True, exist_ok=True)
    if options.make:
        make_input(options.make)
        return 0
    os.environ["PATH"] += f":{DUCKDB}:/usr/sbin"
    os.environ["SIGMA_RULES"] = str(options.sigma.resolve()) if options.sigma else ""
    print(f"{'':18}{'wall s':>7}{'cpu s':>7}{'peak MB':>8}  {'peer':19}{'wall s':>7}{'cpu s':>7}"
          f"{'ratio':>7}{'target':>8}")
    chosen = [known[name] for name in options.names] or USUAL
    return 0 if all([run(benchmark, options.rounds) for benchmark in chosen]) else 1


if __name__ == "__main__":
    sys.exit(main())
