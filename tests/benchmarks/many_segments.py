#!/usr/bin/env python3
"""Publish 200,000 segments on real Druid, and time a page of its own console beside Henge's window and hengectl."""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

PAGE = 'SELECT * FROM sys.segments ORDER BY "start" DESC, version DESC LIMIT 50'
ARCHIVE = Path(__file__).resolve().parent.parent / "core/query/corpus/segments/edge-2024/index.zip"
SETTINGS = [
    "coordinator:druid.coordinator.startDelay=PT10H",
    "coordinator:druid.manager.segments.pollDuration=PT1M",
    "broker:druid.sql.planner.metadataSegmentPollPeriod=60000",
]
NUM_RUNS = 7


def ask(port: int, sql: str) -> Any:
    body, headers = json.dumps({"query": sql}).encode(), {"Content-Type": "application/json"}
    request = urllib.request.Request(f"http://127.0.0.1:{port + 2}/druid/v2/sql", body, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=300) as reply:
        return json.load(reply)


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def await_count(port: int, count: int) -> None:
    for _ in range(60):
        with suppress(OSError):
            if ask(port, "SELECT COUNT(*) AS n FROM sys.segments") == [{"n": count}]:
                return
        time.sleep(5)
    sys.exit("FAILED: the Broker never listed every segment")


def measure(options: argparse.Namespace, folder: Path) -> None:
    address = f"127.0.0.1:{options.port}"

    def list_all() -> None:
        with (folder / "segments.json").open("w") as output:
            command = [options.build / "bin/hengectl", "segments", "--json", "--zk", address]
            subprocess.run(command, check=True, stdout=output)

    works: dict[str, Callable[[], object]] = {
        "A page of sys.segments": lambda: ask(options.port, PAGE),
        "hengectl segments --json": list_all,
    }
    for _ in range(5):
        ask(options.port, PAGE)
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(NUM_RUNS):
        for name, work in works.items():
            times[name].append(seconds_of(work))
    for name, seconds in times.items():
        print(f"{name}: median {statistics.median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}")
    print(f"hengectl listed {len(json.loads((folder / 'segments.json').read_text()))} segments", flush=True)
    subprocess.run([options.build / "tests/bin/window_benchmark", "search", address], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds reference/druid-ref")
    parser.add_argument("--build", type=Path, required=True, help="a build folder, with its tests built")
    parser.add_argument("--port", type=int, default=19600, help="the first of 4 ports (default %(default)s)")
    parser.add_argument("--segments", type=int, default=200_000)
    options = parser.parse_args()
    runner = options.shared / "reference/druid-ref"
    jars = subprocess.run([runner, "install", "33"], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    with tempfile.TemporaryDirectory(prefix="henge-many-") as folder:
        try:
            start = [runner, "up", folder, "zookeeper", "coordinator", "broker", f"--port={options.port}"]
            subprocess.run([*start, *(f"--set={each}" for each in SETTINGS)], check=True, stdout=subprocess.DEVNULL)
            publish = ["java", "-cp", f"{jars}/*", options.shared / "reference/PublishMany.java"]
            subprocess.run([*publish, str(options.port + 3), str(options.segments), ARCHIVE], check=True)
            await_count(options.port, options.segments)
            measure(options, Path(folder))
        finally:
            subprocess.run([runner, "down", folder], check=False, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
