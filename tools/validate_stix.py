#!/usr/bin/python3
"""Validates STIX 2.1 bundles, Attack Flow included, against a folder of JSON schemas.

Each object is checked against the schema of its own type, because OASIS's bundle.json rejects
sound bundles under a 2020-12 validator. Every reference must lead to an object in the bundle.
Nothing is fetched. Exits 1 if anything is wrong.
"""
import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema

Json = dict[str, Any]
FLOW_TYPES = {f"attack-{name}" for name in ("flow", "action", "asset", "condition", "operator")}
BUNDLE_ID = r"bundle--[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


class Schemas:
    """The schemas below a folder, found by file name."""

    def __init__(self, folder: Path) -> None:
        self.paths = {path.name: path for path in sorted(folder.rglob("*.json"))}

    def load(self, address: str) -> Json:
        schema: Json = json.loads(self.paths[address.rsplit("/", 1)[-1]].read_text("utf-8"))
        return schema

    def faults(self, item: Json) -> Iterator[str]:
        kind = item.get("type")
        name = "attack-flow-schema-2.0.0.json" if kind in FLOW_TYPES else f"{kind}.json"
        if name not in self.paths:
            yield f"there is no schema '{name}'"
            return
        schema = self.load(name)
        resolver = jsonschema.RefResolver.from_schema(
            schema, handlers={"http": self.load, "https": self.load})
        for error in jsonschema.Draft202012Validator(schema, resolver=resolver).iter_errors(item):
            yield f"{'.'.join(map(str, error.path)) or 'the object'}: {error.message}"


def references(item: Json) -> Iterator[str]:
    for key, value in item.items():
        if key.endswith("_ref") and key not in ("technique_ref", "tactic_ref"):  # ATT&CK's own
            yield value
        elif key.endswith("_refs"):
            yield from value


def bundle_faults(bundle: Json, schemas: Schemas) -> Iterator[str]:
    objects = bundle.get("objects", [])
    if bundle.get("type") != "bundle" or not re.fullmatch(BUNDLE_ID, bundle.get("id", "")):
        yield "it is not a bundle with a valid id"
    if not objects:
        yield "it has no objects"
    ids = {item.get("id") for item in objects}
    if len(ids) < len(objects):
        yield "two objects have one id"
    kinds = [item.get("type") for item in objects]
    if FLOW_TYPES.intersection(kinds) and kinds.count("attack-flow") != 1:
        yield "it must hold exactly one attack-flow"
    for item in objects:
        for fault in schemas.faults(item):
            yield f"{item.get('id')}: {fault}"
        for target in references(item):
            if target not in ids:
                yield f"{item.get('id')}: '{target}' is not in the bundle"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schemas", type=Path, help="a folder with the STIX and Attack Flow schemas")
    parser.add_argument("bundles", type=Path, nargs="+")
    arguments = parser.parse_args()
    schemas = Schemas(arguments.schemas)
    failed = False
    for path in arguments.bundles:
        try:
            bundle = json.loads(path.read_text("utf-8"))
        except (OSError, ValueError) as error:
            faults = [f"cannot be read: {error}"]
        else:
            faults = list(bundle_faults(bundle, schemas))
        for line in faults or [f"{len(bundle['objects'])} objects are valid"]:
            print(f"{path}: {line}")
        failed = failed or bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
