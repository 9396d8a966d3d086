"""Makes the benchmarks' inputs from samples/escape. The same seed gives the same bytes."""
import gzip
import json
import random
import re
import subprocess
import uuid
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path

SAMPLE = Path(__file__).resolve().parent.parent / "samples" / "escape"
START = datetime(2026, 7, 13, tzinfo=timezone.utc)
ISO_LAYOUT = "%Y-%m-%dT%H:%M:%S"
WEB_LAYOUT = "%d/%b/%Y:%H:%M:%S"

AUDIT_STAMP = re.compile(rb"audit\([0-9.:]+\)")
AUDIT_PID = re.compile(rb"(?<=pid=)\d+")
UUID = rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# What must differ between two copies of an incident.
VARYING = re.compile(
    rb"(?P<iso>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)|(?P<web>\d\d/\w{3}/\d{4}:\d\d:\d\d:\d\d)"
    rb'|(?P<epoch>(?:(?m:^)|(?<=audit\()|(?<=_ms":)|(?<=_at":)|(?<=_time":))1\d{9})'
    rb"|(?P<id>" + UUID + rb"|(?:toolu_|call_|msg_|resp_)[0-9a-f]{22,24})")
AUDIT_VARYING = re.compile(rb"(?<=audit\()(?P<epoch>\d{10})")
CLOUD_VARYING = re.compile(VARYING.pattern.split(b"|(?P<id>")[0]
                           + rb'|(?P<id>"(?:audit|event|request)ID":"' + UUID + rb")")


def unpacked(path: Path) -> bytes:
    if path.suffix == ".zst":
        return subprocess.run(["zstd", "-dc", path], stdout=subprocess.PIPE, check=True).stdout
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def write(path: Path, pieces: Iterable[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as out:
        out.writelines(pieces)


def write_zstd(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["zstd", "-1qf", "-o", path], input=data, check=True)


def sample_audit() -> bytes:
    files = list((SAMPLE / "lab" / "audit").iterdir())
    files.sort(key=lambda path: -int("0" + re.sub(r"\D", "", path.name)))
    return b"".join(map(unpacked, files))


def audit_log(events: int) -> Iterator[bytes]:
    """The sample's events that carry no harness wrapper, under new stamps and pids."""
    grouped: dict[bytes, bytes] = {}
    for line in sample_audit().splitlines(keepends=True):
        if stamp := AUDIT_STAMP.search(line):
            grouped[stamp[0]] = grouped.get(stamp[0], b"") + line
    usual = [event for event in grouped.values() if 1000 < len(event) < 1600]
    for number in range(events):
        milliseconds = int(START.timestamp()) * 1000 + number * 40
        stamp_text = b"audit(%d.%03d:%d)" % (*divmod(milliseconds, 1000), number + 1)
        shift = number // len(usual) * 997
        event = AUDIT_STAMP.sub(stamp_text, usual[number % len(usual)])
        yield AUDIT_PID.sub(lambda pid: b"%d" % ((int(pid[0]) + shift) % 4194304), event)


def cloudtrail_lines(size: int) -> Iterator[bytes]:
    records = json.loads(unpacked(next((SAMPLE / "hub" / "cloudtrail").iterdir())))["Records"]
    chance = random.Random(1)
    number = 0
    while size > 0:
        number += 1
        record = chance.choice(records)
        moment = START + timedelta(seconds=number // 4 + chance.randrange(300))
        record["eventTime"] = moment.strftime(ISO_LAYOUT) + "Z"
        record["eventID"] = str(uuid.UUID(int=chance.getrandbits(128)))
        record["requestID"] = str(uuid.UUID(int=chance.getrandbits(128)))
        record["sourceIPAddress"] = f"198.51.100.{chance.randrange(256)}"
        line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
        size -= len(line)
        yield line


def access_log(lines: int) -> Iterator[bytes]:
    agents = ["curl/7.88.1", "python-requests/2.31.0", "pip/23.0.1", "git/2.39.2",
              "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"]
    chance = random.Random(2)
    stamp = ""
    for number in range(lines):
        if number % 20 == 0:
            stamp = (START + timedelta(seconds=number // 20)).strftime(WEB_LAYOUT)
        client = f"203.0.{chance.randrange(4)}.{chance.randrange(256)}"
        path = f"/datasets/team{chance.randrange(40)}/set{chance.randrange(5000)}/part.json"
        status = chance.choices((200, 304, 403, 404), (85, 8, 2, 5))[0]
        yield (f'{client} - - [{stamp} +0000] "GET {path} HTTP/1.1" {status} '
               f'{chance.randrange(90000)} "-" "{chance.choice(agents)}"\n').encode()


def copier(data: bytes, varying: re.Pattern[bytes]) -> Callable[[int], bytes]:
    """A function from a number to that copy of `data`: later in time, and with its own ids."""
    found = list(varying.finditer(data))
    edges = [0, *(edge for match in found for edge in match.span()), len(data)]
    fixed = [data[start:end] for start, end in zip(edges[::2], edges[1::2])]
    kinds = {match[0]: match.lastgroup for match in found}

    def vary(text: bytes, number: int) -> bytes:
        seconds = number * 600 + number * number * 7 % 400
        if kinds[text] == "id":
            return text[:-5] + b"%05x" % ((int(text[-5:], 16) + number) % 16**5)
        if kinds[text] == "epoch":
            return b"%d" % (int(text) + seconds)
        layout = ISO_LAYOUT if kinds[text] == "iso" else WEB_LAYOUT
        moment = datetime.strptime(text.decode(), layout) + timedelta(seconds=seconds)
        return moment.strftime(layout).encode()

    def copy(number: int) -> bytes:
        varied = {text: vary(text, number) for text in kinds}
        pairs = (part + varied[match[0]] for part, match in zip(fixed, found))
        return b"".join(pairs) + fixed[-1]

    return copy


def sample_transcripts() -> list[bytes]:
    return [unpacked(path) for path in sorted((SAMPLE / "lab" / "transcripts").iterdir())]


def copies_for(calls: int) -> int:
    call = re.compile(rb'"type":"(?:tool_use|function_call|custom_tool_call)"')
    return -(-calls // sum(len(call.findall(text)) for text in sample_transcripts()))


def transcripts(folder: Path, calls: int) -> None:
    copies = copies_for(calls)
    for agent, text in enumerate(sample_transcripts()):
        copy = copier(text, VARYING)
        for number in range(copies):
            write(folder / f"run{number}-agent{agent}.jsonl", [copy(number)])


def small_transcripts(folder: Path, count: int) -> None:
    """Each is a session as far as its third result."""
    lines = next(text for text in sample_transcripts() if b'"parentUuid"' in text).splitlines(True)
    results = [number for number, line in enumerate(lines) if b'"tool_result"' in line]
    talk = [line for line in lines[:results[2] + 1] if b'"message"' in line]
    copy = copier(b"".join(talk), VARYING)
    for number in range(count):
        write(folder / f"{number // 1000:03}" / f"{number}.jsonl", [copy(number)])


def tiled_case(folder: Path, calls: int) -> None:
    copies = copies_for(calls)
    write(folder / "case.yaml", [(SAMPLE / "case.yaml").read_bytes()])
    transcripts(folder / "lab" / "transcripts", calls)
    audit = copier(sample_audit(), AUDIT_VARYING)
    trail = copier(unpacked(next((SAMPLE / "hub" / "cloudtrail").iterdir())), CLOUD_VARYING)
    for number in range(copies):
        write_zstd(folder / "lab" / "audit" / f"audit.log.{copies - number}.zst", audit(number))
        write(folder / "hub" / "cloudtrail" / f"trail{number}.json", [trail(number)])
    for path in sorted(SAMPLE.glob("*/*/*.log")):
        copy = copier(path.read_bytes(), CLOUD_VARYING)
        write(folder / path.relative_to(SAMPLE), map(copy, range(copies)))
