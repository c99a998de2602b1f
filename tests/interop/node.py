#!/usr/bin/env python3
"""Check henge-node against real Druid: the conformance corpus, with its SQL through a Broker, a Broker's captured
requests, and that Druid reads the segments that Henge writes."""

from __future__ import annotations

import http.client
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from reference import Druid, option_parser, running

MIN_CASES_PASSED = 590
MIN_CAPTURES_EQUAL = 18
JAVA, HENGE = "historical0", "historical1"
TABLES = {
    "web_requests": (["country", "device", "browser", "page", "method", "status", "features"], ["bytes", "latency_ms"]),
    "orders": (["country", "channel", "category", "payment", "coupon"], ["items", "amount", "discount"]),
}


def sample_queries() -> Iterator[dict[str, Any]]:
    """Between them they read every column's values, nulls, dictionary and bitmaps."""
    for table, (strings, numbers) in TABLES.items():
        base = {"dataSource": table, "intervals": ["2000/3000"], "granularity": "day"}
        totals = [{"type": "count", "name": "rows"}] + [
            {"type": f"double{kind}", "name": name + kind, "fieldName": name}
            for name in numbers
            for kind in ("Sum", "Min")
        ]
        yield base | {"queryType": "scan", "limit": 500, "offset": 5000}
        for name in strings:
            yield base | {"queryType": "groupBy", "dimensions": [name], "aggregations": totals}
        for name in strings + numbers:
            for test in ({"type": "null", "column": name}, {"type": "like", "dimension": name, "pattern": "%e%"}):
                yield base | {"queryType": "timeseries", "granularity": "hour", "filter": test, "aggregations": totals}


def write_sample_cases(build: Path, folder: Path) -> None:
    """Lay out sample segments and queries as the conformance runner reads them."""
    written = subprocess.run(
        [build / "tests/bin/write_sample_data", folder / "deep"], check=True, stdout=subprocess.PIPE
    )
    for number, descriptor in enumerate(written.stdout.splitlines()):
        (folder / f"segments/{number}").mkdir(parents=True)
        (folder / f"segments/{number}/segment.json").write_bytes(descriptor)
    cases = [json.dumps({"name": f"sample-{number}", "query": query}) for number, query in enumerate(sample_queries())]
    (folder / "queries").mkdir()
    (folder / "queries/sample.jsonl").write_text("\n".join(cases))


def conformance(shared: Path, node: str, *arguments: str | Path) -> tuple[int, int, int]:
    """The cases that passed, that failed, and that of those were answered wrongly and not refused."""
    command = [shared / "reference/conformance", "--node", node, *arguments]
    output = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True).stdout
    print("\n".join(line for line in output.splitlines() if "Unsupported query" not in line), flush=True)
    summary = re.search(r"Failed cases: (\d+) wrong.*\n(\d+) passed, (\d+) failed\n$", output)
    if not summary:
        sys.exit("FAILED: the conformance runner did not finish")
    return int(summary[2]), int(summary[3]), int(summary[1])


def check_corpus(druid: Druid) -> None:
    passed, _, wrong = conformance(druid.options.shared, druid.address(HENGE), "--broker", druid.broker)
    if wrong or passed < MIN_CASES_PASSED:
        sys.exit(f"FAILED: {wrong} corpus cases are wrong, and {passed} of at least {MIN_CASES_PASSED} pass")
    print("ok: no corpus case is wrong, asked directly or in SQL through a Broker")


def load_captured_segments(druid: Druid, captures: Path) -> None:
    version = json.loads((captures / "queries/scan.request.json").read_bytes())["intervals"]["segments"][0]["ver"]
    for folder in (captures / "segments").iterdir():
        day = date.fromisoformat(folder.name.removeprefix("shop-"))
        identity = {"dataSource": "shop", "interval": f"{day}/{day + timedelta(days=1)}", "version": version}
        size = sum(file.stat().st_size for file in folder.iterdir())
        druid.order(HENGE, "load", identity | {"size": size, "loadSpec": {"type": "local", "path": str(folder)}})


def replay(node: str, queries: Path, name: str) -> Any:
    """Send the Broker's own bytes where there are some, and take the answer as JSON."""
    smile = queries / f"{name}.request.smile"
    request, kind = (smile, "x-jackson-smile") if smile.exists() else (smile.with_suffix(".json"), "json")
    headers = {"Content-Type": f"application/{kind}", "Accept": "application/json"}
    with closing(http.client.HTTPConnection(node, timeout=60)) as connection:
        connection.request("POST", "/druid/v2/", request.read_bytes(), headers)
        return json.load(connection.getresponse())


def verdict(name: str, expected: Any, answer: Any) -> str:
    if isinstance(answer, dict):
        if isinstance(expected, dict) and answer["error"] == expected["error"]:
            return "equal"
        return "refused" if answer["error"] == "Unsupported query" else "wrong"
    if name == "groupby-limit-pushdown":
        # Druid sends more rows than the limit of 4, and the Broker drops them.
        expected = expected[:4]
    if name == "segment-metadata-for-sql":
        # Druid 28 misses the nulls of array and JSON columns, which 33 and Henge report. Each segment has some.
        for segment in expected:
            for column in ("arr", "obj"):
                segment["result"]["results"][0]["columns"][column]["hasNulls"] = True
    return "equal" if answer == expected else "wrong"


def check_captures(druid: Druid, captures: Path) -> None:
    load_captured_segments(druid, captures)
    tally: Counter[str] = Counter()
    for reply in sorted(captures.glob("queries/*.reply.json")):
        name = reply.name.removesuffix(".reply.json")
        answer = replay(druid.address(HENGE), reply.parent, name)
        tally[outcome := verdict(name, json.loads(reply.read_bytes()), answer)] += 1
        if outcome != "equal":
            print(f"{name} is {outcome}: {json.dumps(answer)}")
    if tally["wrong"] or tally["equal"] < MIN_CAPTURES_EQUAL:
        sys.exit(f"FAILED: the captured queries of {captures.name} give {dict(tally)}")
    print(f"ok: the captured queries of {captures.name} give {dict(tally)}")


def check_sample_segments(druid: Druid) -> None:
    shared, folder = druid.options.shared, druid.folder / "sample"
    write_sample_cases(druid.options.build, folder)
    _, failed_on_druid, _ = conformance(shared, druid.address(JAVA), "--record", folder)
    if failed_on_druid or '"status":5' in (folder / "queries/sample.jsonl").read_text():
        sys.exit("FAILED: Druid cannot read the sample segments")
    if conformance(shared, druid.address(HENGE), folder)[1]:
        sys.exit("FAILED: Henge and Druid disagree on the sample segments")
    print("ok: Druid reads the sample segments as Henge does")


def main() -> None:
    options = option_parser(__doc__, 18800).parse_args()
    node = (options.build / "bin/henge-node").resolve()
    with running(options, "33") as druid:
        druid.start("zookeeper", "broker", HENGE, "--exec", f"{HENGE}={node}")
        check_corpus(druid)
        for release in ("33", "28-zk"):
            check_captures(druid, (options.shared / "druid/captures" / release).resolve())
        druid.control("down", "broker")
        druid.start(JAVA)
        check_sample_segments(druid)


if __name__ == "__main__":
    main()
