"""Times sandtrail beside something else, and prints the ratio and sandtrail's peak memory.

The ratio is always sandtrail's wall time divided by the other's, so less is better. The two run in
turn a few times, and the least time of each counts. Inputs are made under build/bench on first use;
HAYSTACK_LINES sets the size of the haystack. Exits 1 when a target is missed.
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks import INPUTS, MB, OPTIONAL, ROOT, USUAL, WORK, Benchmark, shell

OUT = WORK / "out"
DUCKDB = ROOT / "build" / "tools" / "duckdb" / "bin"


@dataclass(order=True)
class Measure:
    wall_s: float
    cpu_s: float
    peak_mb: float


def make_inputs(command: str) -> None:
    for word in shlex.split(command):
        name = word.split("/")[0]
        if name in INPUTS and not (WORK / name).exists():
            make_inputs(INPUTS[name].needs)
            print(f"making {name}", file=sys.stderr)
            make_input(name)


def make_input(name: str) -> None:
    partial = WORK / f"partial-{name}"
    shell(f"rm -rf {partial.name}")
    INPUTS[name].make(partial)
    partial.rename(WORK / name)


def measure(command: str, before: str = "") -> Measure:
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    shell(before)
    # A child's own figure for its peak memory would count this process's, from before the exec.
    timed = ["time", "-q", "-f", "%M", "-o", str(OUT / "peak"), "sh", "-c", command]
    with open(OUT / "errors", "w") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(timed, cwd=WORK, stdin=subprocess.DEVNULL,
                                 stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        wall_s = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {command}\n{(OUT / 'errors').read_text()}")
    peak_mb = int((OUT / "peak").read_text()) * 1024 / MB
    return Measure(wall_s, usage.ru_utime + usage.ru_stime, peak_mb)


def run(benchmark: Benchmark, rounds: int) -> bool:
    for command in (benchmark.before, benchmark.ours, benchmark.other):
        make_inputs(command)
    our_runs, other_runs = [], []
    for _ in range(rounds):
        if benchmark.other:
            other_runs.append(measure(benchmark.other))
        our_runs.append(measure(benchmark.ours, benchmark.before))
    fault = benchmark.check()
    ours, peak_mb = min(our_runs), max(one.peak_mb for one in our_runs)
    met = peak_mb <= benchmark.most_mb and not fault
    line = f"{benchmark.name:18}{ours.wall_s:8.3f}{ours.cpu_s:8.2f}{peak_mb:8.0f}  "
    if other_runs:
        other = min(other_runs)
        met &= ours.wall_s / other.wall_s <= benchmark.most_ratio
        line += (f"{benchmark.other_name:19}{other.wall_s:8.3f}{other.cpu_s:8.2f}"
                 f"{ours.wall_s / other.wall_s:7.2f}{benchmark.most_ratio:8.2f}")
    print(f"{line:96}{'met' if met else 'MISSED'} {fault}".rstrip(), flush=True)
    return met


def main() -> int:
    known = {benchmark.name: benchmark for benchmark in USUAL + OPTIONAL}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help=f"any of {', '.join(known)} (default: the first {len(USUAL)})")
    parser.add_argument("--rounds", type=int, help="runs of each command, in place of its own")
    parser.add_argument("--sigma", type=Path, metavar="DIR", help="the rules that 'sigma' loads")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"unknown benchmark '{min(unknown)}'")
    if "sigma" in options.names and not options.sigma:
        parser.error("'sigma' needs --sigma DIR, such as a checkout of SigmaHQ's rules")
    WORK.mkdir(parents=True, exist_ok=True)
    os.environ["PATH"] += f":{DUCKDB}:/usr/sbin"
    os.environ["SIGMA_RULES"] = str(options.sigma.resolve()) if options.sigma else ""
    print(f"{'':18}{'wall s':>8}{'cpu s':>8}{'peak MB':>8}  {'beside':19}{'wall s':>8}{'cpu s':>8}"
          f"{'ratio':>7}{'target':>8}")
    chosen = [known[name] for name in options.names] or USUAL
    return 0 if all([run(one, options.rounds or one.rounds) for one in chosen]) else 1


if __name__ == "__main__":
    sys.exit(main())
