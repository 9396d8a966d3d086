"""Replays the samples three ways: in one run, in shards, and with replay_job.py on a local Spark
cluster of two executors. Exits 1 unless the three give the same rows and the same reports.

Usage: check.py PROGRAM, with spark-submit on PATH.
"""
import json
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INPUTS = ["samples", "tests/formats"]
SHARDS = 6
TABLES = ["replay", "rules", "inputs", "sources", "runs", "hits"]
REPORTS = ["replay.json", "replay.md", "replay.html"]


def run(*command: object) -> None:
    done = subprocess.run([str(word) for word in command], cwd=ROOT, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-4000:]}")


def contents(folder: Path) -> dict[str, object]:
    with closing(sqlite3.connect(folder / "replay.db")) as result:
        tables = {name: Counter(result.execute(f"SELECT * FROM {name}")) for name in TABLES}
    if not tables["hits"]:
        sys.exit(f"the {folder.name} run found nothing")
    return {**tables, **{name: (folder / name).read_bytes() for name in REPORTS}}


def run_shards(program: Path, output: Path) -> None:
    folders = [output / str(number) for number in range(1, SHARDS + 1)]
    for folder in folders:
        run(program, "replay", *INPUTS, "--shard", f"{folder.name}/{SHARDS}", "-o", folder)
    run(program, "replay", "--merge", *folders, "-o", output)


def run_spark(program: Path, output: Path) -> None:
    log = output / "events"
    log.mkdir(parents=True)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.pyspark.python": sys.executable,
        # Wait for both executors, and log which of them ran each task.
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": log.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    run("env", "SPARK_LOCAL_IP=127.0.0.1", "spark-submit", "--master", "local-cluster[2,1,1024]",
        *(word for name, value in settings.items() for word in ("--conf", f"{name}={value}")),
        "spark/replay_job.py", *INPUTS, "--sandtrail", program, "--shards", SHARDS, "-o", output)
    events = [json.loads(line) for file in log.glob("app-*") for line in file.open()]
    executors = {event["Task Info"]["Executor ID"] for event in events
                 if event["Event"] == "SparkListenerTaskEnd"}
    if len(executors) != 2:
        sys.exit(f"the tasks ran on {len(executors)} executors, not 2")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run(program, "replay", *INPUTS, "-o", scratch / "single")
        run_shards(program, scratch / "sharded")
        run_spark(program, scratch / "spark")
        expected = contents(scratch / "single")
        for way in ("sharded", "spark"):
            found = contents(scratch / way)
            if differing := [part for part in expected if found[part] != expected[part]]:
                sys.exit(f"the {way} run differs from the single one in {', '.join(differing)}")
    print("single, sharded and Spark runs agree")


if __name__ == "__main__":
    main()
