#!/usr/bin/env python3
"""Time what a Broker asks of henge-node: large answers in Smile and JSON, a large schema, and queries under load."""

from __future__ import annotations

import argparse
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]

TESTS = Path(__file__).resolve().parent.parent
JSON, SMILE = "application/json", "application/x-jackson-smile"
DAYS = [f"{date(1980, 1, 1) + timedelta(days=day)}/P1D" for day in range(15_000)]
WIDE: Json = {"dataSource": "wide", "intervals": "2024/2025"}
COUNT: Json = {"aggregations": [{"type": "count", "name": "rows"}]}
SCAN = WIDE | {"queryType": "scan", "limit": 1_000_000, "columns": ["__time", "id", "cat", "uid", "lng", "dbl"]}
LARGE = WIDE | COUNT | {"queryType": "groupBy", "dimensions": ["uid", "tags"]}
SMALL = COUNT | {"queryType": "timeseries", "dataSource": "long", "intervals": DAYS[:10]}
SCHEMA: Json = {
    "queryType": "segmentMetadata",
    "dataSource": "long",
    "intervals": {"type": "segments", "segments": [{"itvl": day, "ver": "v", "part": 0} for day in DAYS]},
    "analysisTypes": [],
}


def post(port: int, path: str, body: object, accept: str = JSON) -> tuple[float, bytes]:
    """The milliseconds until the last byte, and the reply."""
    data = json.dumps(body)
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
        start = time.perf_counter()
        connection.request("POST", path, data, {"Content-Type": JSON, "Accept": accept})
        reply = connection.getresponse()
        content = reply.read()
    if reply.status >= 400:
        sys.exit(f"FAILED: {path} gave {reply.status} {content[:300]!r}")
    return (time.perf_counter() - start) * 1000, content


def load(port: int, table: str, source: Path, places: list[tuple[str, int]]) -> None:
    """Load a copy of one segment for each interval and partition."""
    common = {"action": "load", "dataSource": table, "version": "v", "size": 1}
    common |= {"loadSpec": {"type": "local", "path": str(source)}}
    pending = [common | {"interval": day, "shardSpec": {"type": "linear", "partitionNum": n}} for day, n in places]
    while pending:
        if answer := post(port, "/druid-internal/v1/segments/changeRequests?timeout=5000", pending[:200])[1]:
            statuses = [entry["status"] for entry in json.loads(answer)]
            if failed := [status for status in statuses if status["state"] == "FAILED"]:
                sys.exit(f"FAILED: {failed[0]['failureCause']}")
            pending[:200] = [order for order, status in zip(pending, statuses) if status["state"] == "PENDING"]


@contextmanager
def running_node(program: Path, port: int) -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="henge-benchmark-") as folder:
        settings = Path(folder, "runtime.properties")
        locations = json.dumps([{"path": f"{folder}/cache", "maxSize": "10g"}])
        settings.write_text(
            f"druid.host=127.0.0.1\ndruid.bindOnHost=true\ndruid.plaintextPort={port}\n"
            f"druid.zk.service.enabled=false\ndruid.segmentCache.locations={locations}\n"
        )
        with subprocess.Popen([program, settings], stderr=subprocess.DEVNULL) as node:
            try:
                time.sleep(1)
                yield
            finally:
                node.terminate()


@contextmanager
def under_load(port: int) -> Iterator[None]:
    """Keep six large queries running."""
    done = threading.Event()

    def repeat() -> None:
        while not done.is_set():
            post(port, "/druid/v2", LARGE, SMILE)

    threads = [threading.Thread(target=repeat) for _ in range(6)]
    for thread in threads:
        thread.start()
    try:
        time.sleep(1)
        yield
    finally:
        done.set()
        for thread in threads:
            thread.join()


def report(port: int, name: str, query: Json, accept: str = SMILE, priority: int = 0) -> None:
    runs = [post(port, "/druid/v2", query | {"context": {"priority": priority}}, accept) for _ in range(5)]
    median = statistics.median(millis for millis, _ in runs)
    print(f"{name:<44}{median:>9.1f} ms, first {runs[0][0]:>7.1f} ms, {len(runs[0][1]) / 1e6:>5.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("node", type=Path, help="the henge-node to time")
    parser.add_argument("--port", type=int, default=18890)
    options = parser.parse_args()
    port = options.port
    with running_node(options.node, port):
        load(port, "long", TESTS / "core/node/query/captures/segments/shop-2024-01-01", [(day, 0) for day in DAYS])
        rows = TESTS / "core/query/corpus/segments/edge-2024/index.zip"
        load(port, "wide", rows, [("2024/2025", partition) for partition in range(400)])
        report(port, "Schema of 15,000 segments", SCHEMA)
        for layout in ("compactedList", "list"):
            for accept in (SMILE, JSON):
                report(port, f"Scan, {layout}, {accept[-5:].lstrip('/')}", SCAN | {"resultFormat": layout}, accept)
        report(port, "Large groupBy, alone", LARGE)
        with under_load(port):
            report(port, "Large groupBy, beside six of its priority", LARGE)
            report(port, "Large groupBy, beside six of lower priority", LARGE, priority=1)
            report(port, "Small timeseries, beside six of higher", SMALL, priority=-1)


if __name__ == "__main__":
    main()
