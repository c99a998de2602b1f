#!/usr/bin/env python3
"""Check henge-node against real Druid: the conformance corpus, and that Druid reads the segments that Henge writes."""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from reference import option_parser, running

MIN_CASES_PASSED = 480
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


def conformance(shared: Path, port: int, *arguments: str | Path) -> tuple[int, int, int]:
    """The cases that passed, that failed, and that of those were answered wrongly and not refused."""
    command = [shared / "reference/conformance", "--node", f"127.0.0.1:{port}", *arguments]
    output = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True).stdout
    print("\n".join(line for line in output.splitlines() if "Unsupported query" not in line), flush=True)
    closing = re.search(r"Failed cases: (\d+) wrong.*\n(\d+) passed, (\d+) failed\n$", output)
    if not closing:
        sys.exit("FAILED: the conformance runner did not finish")
    return int(closing[2]), int(closing[3]), int(closing[1])


def check(shared: Path, build: Path, folder: Path, druid: int, henge: int) -> None:
    passed, _, wrong = conformance(shared, henge)
    if wrong or passed < MIN_CASES_PASSED:
        sys.exit(f"FAILED: {wrong} corpus cases are wrong, and {passed} of at least {MIN_CASES_PASSED} pass")
    write_sample_cases(build, folder)
    _, failed_on_druid, _ = conformance(shared, druid, "--record", folder)
    if failed_on_druid or '"status":5' in (folder / "queries/sample.jsonl").read_text():
        sys.exit("FAILED: Druid cannot read the sample segments")
    if conformance(shared, henge, folder)[1]:
        sys.exit("FAILED: Henge and Druid disagree on the sample segments")
    print("ok: no corpus case is wrong, and Druid reads the sample segments as Henge does")


def main() -> None:
    options = option_parser(__doc__, 18800).parse_args()
    node = (options.build / "bin/henge-node").resolve()
    with running(options, "33") as druid:
        druid.start("zookeeper", "historical0", "historical1", "--exec", f"historical1={node}")
        check(options.shared, options.build, druid.folder / "sample", options.port + 10, options.port + 11)


if __name__ == "__main__":
    main()
