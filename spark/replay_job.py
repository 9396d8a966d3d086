"""Spreads `sandtrail replay` over an Apache Spark cluster: one task for each shard, then a merge.

The driver and every executor must see the program, the inputs and the output at the same paths.
A task that Spark runs again resumes its shard.
"""
import argparse
import os
import subprocess
import sys
from functools import partial

from pyspark import SparkContext


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("-o", "--output", required=True, metavar="DIR",
                        help="gets the merged result; the shards go in DIR/shards")
    parser.add_argument("--sandtrail", default="sandtrail", metavar="PROGRAM")
    parser.add_argument("--shards", type=int, metavar="N",
                        help="default: the cluster's default parallelism")
    parser.add_argument("--rules", action="append", default=[], metavar="DIR")
    parser.add_argument("--correlate", action="store_true")
    parser.add_argument("--since", metavar="DIR")
    parser.add_argument("--fail-on", action="append", default=[], metavar="WHAT")
    parser.add_argument("--top", metavar="N")
    arguments = parser.parse_args()
    if arguments.shards is not None and arguments.shards < 1:
        parser.error("--shards must be at least 1")
    return arguments


def replay_shard(arguments: argparse.Namespace, directory: str, count: int, threads: str,
                 number: int) -> str:
    """Runs on an executor, and gives the shard's folder."""
    folder = os.path.join(arguments.output, "shards", f"{number}-of-{count}")
    command = [arguments.sandtrail, "replay", f"--shard={number}/{count}", f"--output={folder}",
               f"--threads={threads}", *(f"--rules={rules}" for rules in arguments.rules),
               *["--correlate"] * arguments.correlate, "--", *arguments.paths]
    run = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    if run.returncode != 0:
        raise RuntimeError(f"shard {number} of {count} failed: {run.stderr.strip()}")
    return folder


def merge(arguments: argparse.Namespace, folders: list[str]) -> int:
    options = [("output", arguments.output), ("since", arguments.since), ("top", arguments.top),
               *(("rules", rules) for rules in arguments.rules),
               *(("fail-on", condition) for condition in arguments.fail_on)]
    given = [f"--{name}={value}" for name, value in options if value is not None]
    return subprocess.call([arguments.sandtrail, "replay", "--merge", *given, "--", *folders])


def main() -> int:
    arguments = parse_arguments()
    with SparkContext(appName="sandtrail replay") as spark:
        count = arguments.shards or spark.defaultParallelism
        threads = spark.getConf().get("spark.task.cpus", "1")
        task = partial(replay_shard, arguments, os.getcwd(), count, threads)
        folders = spark.parallelize(range(1, count + 1), count).map(task).collect()
    return merge(arguments, folders)


if __name__ == "__main__":
    sys.exit(main())
