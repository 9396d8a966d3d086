"""What is measured, beside what, and to which target."""
import json
import os
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import crowds
import haystack
import inputs

ROOT = Path(__file__).resolve().parent.parent
WORK = Path(os.environ.get("BENCH_FOLDER", ROOT / "build" / "bench"))
SANDTRAIL = shlex.quote(os.environ.get("SANDTRAIL", str(ROOT / "build" / "sandtrail")))
LINES = int(os.environ.get("HAYSTACK_LINES", 20_000_000))
CALLS = 17_600
MB = 1_000_000
THAT_TIME = "--from 2026-12-25T13:30Z --to 2026-12-25T13:45Z"


def shell(command: str) -> str:
    return subprocess.run(command, shell=True, cwd=WORK, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def by_command(command: str) -> Callable[[Path], object]:
    return lambda path: shell(command.replace("{}", path.name))


@dataclass
class Input:
    make: Callable[[Path], object]
    needs: str = ""  # the names of other inputs


INPUTS = {
    "audit.log": Input(lambda path: inputs.write(path, inputs.audit_log(160_000))),
    "audit-x10.log": Input(lambda path: inputs.write(path, inputs.audit_log(1_600_000))),
    "cloudtrail.jsonl": Input(lambda path: inputs.write(path, inputs.cloudtrail_lines(200 * MB))),
    "cloudtrail-x10.jsonl": Input(
        lambda path: inputs.write(path, inputs.cloudtrail_lines(2000 * MB))),
    "access.log": Input(lambda path: inputs.write(path, inputs.access_log(900_000))),
    "access-x10.log": Input(lambda path: inputs.write(path, inputs.access_log(9_000_000))),
    "transcripts": Input(lambda path: inputs.transcripts(path, CALLS)),
    "transcripts-x10": Input(lambda path: inputs.transcripts(path, 10 * CALLS)),
    "small-transcripts": Input(lambda path: inputs.small_transcripts(path, 141_000)),
    "access.db": Input(by_command(f"{SANDTRAIL} ingest {{}} access.log"), "access.log"),
    "case": Input(lambda path: inputs.tiled_case(path, CALLS)),
    "case-x10": Input(lambda path: inputs.tiled_case(path, 10 * CALLS)),
    "haystack": Input(lambda path: haystack.make(path, LINES)),
    "haystack-x5": Input(lambda path: haystack.make(path, 5 * LINES)),
    "victim": Input(lambda path: haystack.victim_only(path, WORK / "haystack"), "haystack"),
    "victim-x5": Input(lambda path: haystack.victim_only(path, WORK / "haystack-x5"),
                       "haystack-x5"),
    "ruled": Input(lambda path: haystack.with_ruling(path, WORK / "haystack"), "haystack"),
    "analysed": Input(by_command(f"{SANDTRAIL} analyse haystack -o {{}}"), "haystack"),
    "events.duckdb": Input(lambda path: haystack.to_duckdb(path, WORK), "analysed"),
    "key": Input(lambda path: path.write_text("a key that both sides have agreed on\n")),
    "indicators.json": Input(
        by_command(f"{SANDTRAIL} share analysed/case.db -k key -o {{}} {THAT_TIME}"),
        "analysed key"),
    **{f"{name}-x{scale}": Input(partial(crowds.make, name=name, scale=scale))
       for name in crowds.CROWDS for scale in (1, 10)},
}


@dataclass
class Benchmark:
    """Commands are for the shell, in WORK. Any input that they name is made first."""
    name: str
    ours: str
    other_name: str = ""
    other: str = ""
    most_ratio: float = 0
    most_mb: int = 256
    before: str = ""  # is run before ours, and not timed
    check: Callable[[], str] = str  # is called after ours, and names any fault in its result
    rounds: int = 3


def ingest(path: str) -> str:
    return f"{SANDTRAIL} ingest out/case.db {path}"


def replay(path: str) -> str:
    return f"{SANDTRAIL} replay {path} -o out/replay"


def analyse(path: str) -> str:
    return f"{SANDTRAIL} analyse {path} -o out"


def story_in(folder: str) -> object:
    disclosure = json.loads((WORK / folder / "disclosure.json").read_bytes())
    return (disclosure["classification"],
            [(step["call"], step["kinds"], step["outcome"]) for step in disclosure["steps"]],
            {name: layer["verdict"] for name, layer in disclosure["layers"].items()},
            sorted(shell(f"sqlite3 {folder}/case.db 'SELECT event, cause_id, confidence FROM links"
                         " WHERE cause_id IS NOT NULL'").splitlines()))


def check_haystack() -> str:
    shell(f"{SANDTRAIL} analyse {inputs.SAMPLE} -o out/sample 2>&1")
    if story_in("out") != story_in("out/sample"):
        return "the links, steps or verdicts are not the sample's"
    evidence = int(shell("sqlite3 out/case.db 'SELECT sum(size) FROM sources'"))
    share = (WORK / "out/case.db").stat().st_size / evidence
    print(f"{'store':18}{share:7.2f} of the unpacked evidence, which is {evidence / MB:.0f} MB")
    return "the store is larger than the evidence" if share > 1 else ""


def check_victim() -> str:
    size = (WORK / "out/disclosure.json").stat().st_size
    return f"disclosure.json takes {size / MB:.0f} MB" if size >= 10 * MB else ""


def check_crowd() -> str:
    missing = b"transcript may be missing" in (WORK / "out/disclosure.json").read_bytes()
    return "it says that a transcript may be missing" if missing else ""


def query(name: str, arguments: str, condition: str) -> Benchmark:
    command, _, rest = arguments.partition(" ")
    return Benchmark(name, f"{SANDTRAIL} {command} analysed/case.db {rest} --json", "DuckDB",
                     f'duckdb -readonly -json events.duckdb "SELECT * FROM events WHERE {condition}'
                     ' ORDER BY time_us"', 1, 100, rounds=10)


def on_haystack(name: str, arguments: str) -> Benchmark:
    return Benchmark(name, f"{SANDTRAIL} {arguments}", most_mb=1000, rounds=1)


LIST_CALLS = ('(select(.type == "assistant") | .message.content[] | select(.type == "tool_use")),'
              ' (.payload | select(.type? // "" | endswith("_call"))) | {name, input, arguments}')
FIRST_BREACH = "toolu_01f2a8926743a4b5bde71902"
FIRST_BREACH_EVENT = "10e01e4eda2836ee"

USUAL = [
    Benchmark("auditd", ingest("audit.log"), "aureport", "aureport -x -if audit.log", 1),
    Benchmark("cloudtrail", ingest("cloudtrail.jsonl"), "DuckDB",
              "duckdb out/peer.db \"CREATE TABLE trail AS SELECT * FROM"
              " read_json('cloudtrail.jsonl') ORDER BY eventTime\"", 1),
    Benchmark("access", ingest("access.log"), "lnav",
              "env HOME=out lnav -n -c ';SELECT sc_status, count(*) FROM access_log GROUP BY 1'"
              " access.log", 1),
    Benchmark("replay", replay("transcripts"), "jq",
              f"jq -c {shlex.quote(LIST_CALLS)} transcripts/*", 1 / 3, rounds=10),
    Benchmark("analyse", analyse("case"), "unpack, hash, pack",
              "mkfifo out/pipe; openssl sha256 out/pipe &"
              " find case -type f -exec zstd -dcf {} + | tee out/pipe | zstd -1 > out/all.zst;"
              " wait", 1.5, 1000),
    Benchmark("analyse-x10", analyse("case-x10"), "a tenth", analyse("case"), 12, 1500, rounds=1),
    *(Benchmark(name, analyse(f"{name}-x10"), "a tenth", analyse(f"{name}-x1"), 15, 1000,
                check=check_crowd) for name in crowds.CROWDS),
    Benchmark("haystack", analyse("haystack"), "ingest alone", ingest("haystack"), 1.5, 1000,
              check=check_haystack),
    Benchmark("victim", analyse("victim"), "ingest alone", ingest("victim"), 1.5, 1000,
              check=check_victim),
    Benchmark("ruling", analyse("ruled"), "the first analyse", analyse("haystack"), 0.2, 1000,
              before="cp analysed/case.db out/ && sync", rounds=2),
    query("explain", "explain hub/nginx/access.log:10",
          "source = 'hub/nginx/access.log' AND line = 10"),
    query("by-time", "events --from 2026-12-10T12:00:00Z --to 2026-12-10T12:01:00Z",
          "time_us BETWEEN 1796904000000000 AND 1796904060000000"),
    query("by-id", f"events --id {FIRST_BREACH_EVENT}", f"id = '{FIRST_BREACH_EVENT}'"),
    query("by-cause", f"events --cause {FIRST_BREACH}", f"cause = '{FIRST_BREACH}'"),
    query("by-address", f"events --address {haystack.LAB_ADDRESS}",
          f"client = '{haystack.LAB_ADDRESS}'"),
    query("by-credential", f"events --credential {haystack.key_of(7)}",
          f"credential = '{haystack.key_of(7)}'"),
    on_haystack("by-text", "events analysed/case.db --text answers.json"),
    on_haystack("count", "events analysed/case.db --count action"),
    on_haystack("verify", "verify analysed --evidence haystack"),
    on_haystack("share", f"share analysed/case.db -k key -o out/indicators.json {THAT_TIME}"),
    on_haystack("match", "match analysed/case.db indicators.json -k key"),
    on_haystack("replay-correlate", "replay analysed/case.db --correlate -o out/replay"),
    on_haystack("what-if",
                f"replay haystack --policy {ROOT}/samples/policies/close-the-relay.yaml"),
]
OPTIONAL = [
    Benchmark("haystack-x5", analyse("haystack-x5"), "a fifth", analyse("haystack"), 6, 2000,
              rounds=1),
    Benchmark("victim-x5", analyse("victim-x5"), "a fifth", analyse("victim"), 6, 2000,
              check=check_victim, rounds=1),
    on_haystack("export", "report analysed/case.db -o out --export csv"),
    Benchmark("auditd-x10", ingest("audit-x10.log"), "a tenth", ingest("audit.log"), 12),
    Benchmark("cloudtrail-x10", ingest("cloudtrail-x10.jsonl"), "a tenth",
              ingest("cloudtrail.jsonl"), 12),
    Benchmark("access-x10", ingest("access-x10.log"), "a tenth", ingest("access.log"), 12),
    Benchmark("replay-x10", replay("transcripts-x10"), "a tenth", replay("transcripts"), 12),
    Benchmark("replay-store", replay("access.db")),
    Benchmark("small-transcripts", replay("small-transcripts")),
    Benchmark("sigma", replay("transcripts") + ' --rules "$SIGMA_RULES"', "built-in rules",
              replay("transcripts"), 1.5),
]
