"""Runs real Druid through druid-ref, and stages data on it. The scripts beside this one share it."""

from __future__ import annotations

import argparse
import hashlib
import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
API = "/druid/coordinator/v1"
RELEASES = {"33": ["--version", "33"], "28": ["--version", "28", "--zk-queue"]}
OFFSETS = {"zookeeper": 0, "coordinator": 1, "broker": 2, "derby": 3, "indexer": 4, "router": 5}
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms64m"
# For scripts that wait on the Coordinator and time nothing.
QUICK_SETTINGS = [
    "all:druid.processing.buffer.sizeBytes=8MiB",
    "all:druid.storage.zip=true",
    "all:druid.zk.service.sessionTimeoutMs=15000",
    "coordinator:druid.coordinator.period=PT1S",
    "coordinator:druid.manager.config.pollDuration=PT1S",
    "coordinator:druid.manager.segments.pollDuration=PT1S",
    "indexer:druid.worker.capacity=8",
]

Segment = dict[str, Any]
Rule = dict[str, Any]


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        sys.exit(f"FAILED: {what}\n  expected {expected}\n  found    {actual}")
    print(f"ok: {what}", flush=True)


def wait_for(what: str, ready: Callable[[], Any], seconds: float = 240) -> Any:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError, http.client.HTTPException):
            if result := ready():
                return result
        time.sleep(0.2)
    sys.exit(f"FAILED: gave up waiting for {what}")


def call(server: str, path: str, body: object = None) -> Any:
    """GET, or POST a body. An empty reply gives None."""
    data = None if body is None else json.dumps(body).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(urllib.request.Request(f"http://{server}{path}", data, headers), timeout=60) as reply:
        return json.loads(reply.read() or "null")


def quote(text: str) -> str:
    return urllib.parse.quote(text, safe="")


def load(tiers: dict[str, int], kind: str = "loadForever", **fields: object) -> Rule:
    return {"type": kind, "tieredReplicants": tiers, "useDefaultTierForNull": False, **fields}


def option_parser(description: str | None, port: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds reference/druid-ref")
    parser.add_argument("--build", type=Path, required=True, help="a build folder, with its tests built")
    parser.add_argument("--port", type=int, default=port, help="the first of 20 ports (default %(default)s)")
    return parser


def options_for_releases(description: str | None, port: int) -> argparse.Namespace:
    """For a script that checks every release, unless told which. `release` lists them."""
    parser = option_parser(description, port)
    parser.add_argument("--release", choices=RELEASES, action="append", help="the default is each")
    options = parser.parse_args()
    options.release = options.release or list(RELEASES)
    return options


class Druid:
    """One run of druid-ref. Processes are named as there: "coordinator", "historical0"."""

    def __init__(self, options: argparse.Namespace, folder: Path, release: str) -> None:
        self.options, self.folder, self.release = options, folder, release
        self.zookeeper, self.coordinator, self.broker = map(self.address, ("zookeeper", "coordinator", "broker"))

    def address(self, name: str) -> str:
        offset = OFFSETS[name] if name in OFFSETS else 10 + int(name.removeprefix("historical"))
        return f"{HOST}:{self.options.port + offset}"

    def control(self, command: str, *arguments: str | Path) -> None:
        script = self.options.shared / "reference/druid-ref"
        environment = os.environ | {"JAVA_TOOL_OPTIONS": QUICK_JVM}
        command_line = [script, command, self.folder, *arguments]
        subprocess.run(command_line, check=True, timeout=900, stdout=subprocess.DEVNULL, env=environment)

    def start(self, *names: str, settings: Iterable[str] = ()) -> None:
        """Each setting is "WHO:KEY=VALUE", and holds for later starts too."""
        overrides = (f"--set={setting}" for setting in settings)
        self.control("up", *names, f"--port={self.options.port}", *RELEASES[self.release], *overrides)

    def is_announced(self, name: str) -> bool:
        with socket.create_connection((HOST, self.options.port), timeout=10) as link, link.makefile("rb") as reply:
            link.sendall(b"dump")
            lines = reply.read().decode().splitlines()
        return any("/druid/internal-discovery/" in line and line.endswith(self.address(name)) for line in lines)

    def remove(self, name: str) -> None:
        """Kill a process, and wait until its session has expired."""
        self.control("down", name)
        wait_for(f"{name} to leave ZooKeeper", lambda: not self.is_announced(name))

    def ask(self, path: str, body: object = None) -> Any:
        return call(self.coordinator, f"{API}/{path}", body)

    def await_runs(self) -> None:
        """Wait until a run of the Coordinator that began after this call has ended or failed."""
        seen: set[object] = set()

        def has_seen_enough() -> bool:
            if self.release == "28":
                log = (self.folder / "coordinator/log").read_bytes()
                seen.add(log.count(b"Finished coordinator run for group [HistoricalManagementDuties]"))
            else:
                groups = self.ask("duties")["dutyGroups"]
                seen.update(each["lastRunStart"] for each in groups if each["name"] == "HistoricalManagementDuties")
            return len(seen) > 2

        wait_for("two Coordinator runs", has_seen_enough)

    def configure(self, **values: object) -> None:
        self.ask("config", values)
        wait_for("the dynamic config", lambda: values.items() <= self.ask("config").items())

    def set_rules(self, data_source: str, *rules: Rule) -> None:
        self.ask(f"rules/{quote(data_source)}", rules)

    def used(self, data_source: str) -> list[Segment]:
        """With "overshadowed" and "replicationFactor", in order of time and partition."""
        records = self.ask(f"metadata/segments?includeOvershadowedStatus&datasources={quote(data_source)}")
        return sorted(records, key=lambda record: (record["interval"], record["shardSpec"]["partitionNum"]))

    def record(self, segment: Segment) -> Segment:
        """Empty unless it is used."""
        return next(
            (each for each in self.used(segment["dataSource"]) if each["identifier"] == segment["identifier"]), {}
        )

    def run_task(self, task: dict[str, Any]) -> str:
        """Wait for its end, and return "SUCCESS" or "FAILED"."""
        name = call(self.coordinator, "/druid/indexer/v1/task", task)["task"]

        def outcome() -> str:
            status = call(self.coordinator, f"/druid/indexer/v1/task/{quote(name)}/status")["status"]["statusCode"]
            return "" if status == "RUNNING" else str(status)

        return str(wait_for(f"the task {name}", outcome))

    def ingest(self, data_source: str, days: Iterable[str], **shape: Any) -> list[Segment]:
        """Return the new segments. `shape` is as for `index_task`."""
        before = {segment["identifier"] for segment in self.used(data_source)}
        if self.run_task(index_task(data_source, days, **shape)) != "SUCCESS":
            sys.exit(f"FAILED: the ingestion of {data_source}")
        return list(wait_for(data_source, lambda: [s for s in self.used(data_source) if s["identifier"] not in before]))

    def mark(self, segment: Segment, state: str) -> None:
        """`state` is "Used" or "Unused"."""
        owner = "/druid/indexer/v1" if self.release == "33" else API
        path = f"{owner}/datasources/{quote(segment['dataSource'])}/mark{state}"
        call(self.coordinator, path, {"segmentIds": [segment["identifier"]]})

    def served_by(self, name: str) -> set[str]:
        feed = call(self.address(name), "/druid-internal/v1/segments?counter=-1&timeout=30000")
        return {entry["identifier"] for entry in feed["requests"]}

    def is_routed(self, segment: Segment) -> bool:
        path = f"/druid/v2/datasources/{quote(segment['dataSource'])}/candidates?intervals={quote(segment['interval'])}"
        wanted = (segment["version"], segment["shardSpec"]["partitionNum"])
        return any((route["version"], route["partitionNumber"]) == wanted for route in call(self.broker, path))

    def order(self, name: str, action: str, segment: Segment) -> None:
        """Tell a Historical to load or drop, behind the Coordinator's back."""
        call(
            self.address(name),
            "/druid-internal/v1/segments/changeRequests?timeout=20000",
            [{"action": action, **segment}],
        )

    def hengectl(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.options.build / "bin/hengectl", *arguments, "--zk", self.zookeeper]
        environment = os.environ | {"XDG_DATA_HOME": str(self.folder / "henge-data")}
        return subprocess.run(command, check=False, capture_output=True, text=True, timeout=120, env=environment)


def index_task(
    data_source: str, days: Iterable[str], rows: int = 30, shards: int = 1, granularity: str = "DAY", erases: str = ""
) -> dict[str, Any]:
    """A row takes about 100 bytes. Where the interval `erases` gets no row, it gets tombstones."""
    keys = [hashlib.sha256(b"%d" % row).hexdigest() for row in range(rows)]
    data = "\n".join(json.dumps({"time": day, "key": key}) for day in days for key in keys)
    schema = {
        "dataSource": data_source,
        "timestampSpec": {"column": "time"},
        "dimensionsSpec": {"dimensions": ["key"]},
        "granularitySpec": {
            "segmentGranularity": granularity,
            "rollup": False,
            "intervals": [erases] if erases else None,
        },
    }
    source = {"inputSource": {"type": "inline", "data": data}, "inputFormat": {"type": "json"}}
    partitions = {"forceGuaranteedRollup": True, "partitionsSpec": {"type": "hashed", "numShards": shards}}
    return {
        "type": "index_parallel" if erases else "index",
        "spec": {
            "dataSchema": schema,
            "ioConfig": {"type": "index_parallel" if erases else "index", "dropExisting": bool(erases), **source},
            "tuningConfig": {"type": "index_parallel"} if erases else {"type": "index", **partitions},
        },
    }


@contextmanager
def running(options: argparse.Namespace, release: str) -> Iterator[Druid]:
    """A cluster with nothing started yet. Whatever is started is killed at the end, and a failure shows its logs."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit("stopped by a signal"))
    print(f"== Druid {release}", flush=True)
    with tempfile.TemporaryDirectory(prefix="henge-interop-") as folder:
        druid = Druid(options, Path(folder), release)
        try:
            yield druid
        except BaseException:
            for log in sorted(druid.folder.glob("*/log")):
                lines = log.read_text(errors="replace").splitlines()[-3:]
                print(f"-- {log.parent.name}", *(line[:200] for line in lines), sep="\n")
            raise
        finally:
            if (druid.folder / "cluster.json").exists():
                druid.control("down")
