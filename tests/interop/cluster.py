#!/usr/bin/env python3
"""Check hengectl and a live connection against real Druid: 33 over HTTP, and 28 with its queues in ZooKeeper."""

from __future__ import annotations

import argparse
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from reference import API, RELEASES, Druid, call, expect, option_parser, running, wait_for

NUM_DAYS = 6
CITIES = ["Lima", "Oslo", "Pune"]
LONGEST_DELAY_MS = 1000

# A segment's id, and the servers that hold it.
Placement = dict[str, list[str]]


def ingestion_spec(data_source: str, num_days: int) -> dict[str, Any]:
    rows = [
        {"time": f"2024-01-{day + 1:02}T12:00:00Z", "city": city, "price": 10 * day + index}
        for day in range(num_days)
        for index, city in enumerate(CITIES)
    ]
    schema = {
        "dataSource": data_source,
        "timestampSpec": {"column": "time"},
        "dimensionsSpec": {"dimensions": ["city", {"type": "long", "name": "price"}]},
        "granularitySpec": {"segmentGranularity": "day", "rollup": False},
    }
    source = {"type": "inline", "data": "\n".join(map(json.dumps, rows))}
    io_config = {"type": "index", "inputSource": source, "inputFormat": {"type": "json"}}
    return {"type": "index", "spec": {"dataSchema": schema, "ioConfig": io_config}}


class Cluster:
    """Two Historicals, a served datasource and an unserved one."""

    def __init__(self, druid: Druid) -> None:
        self.options, self.folder, self.release, self.control = (
            druid.options,
            druid.folder,
            druid.release,
            druid.control,
        )
        self.zookeeper, self.coordinator, self.broker = druid.zookeeper, druid.coordinator, druid.broker
        self.historicals = [druid.address("historical0"), druid.address("historical1")]
        druid.start("zookeeper", "coordinator", "broker", "indexer", "historical0", "historical1")
        nowhere = [{"type": "loadForever", "tieredReplicants": {"no_such_tier": 1}}]
        call(self.coordinator, f"{API}/rules/unserved", nowhere)
        specs = {self.folder / "unserved.json": ("unserved", 1), self.folder / "sales.json": ("sales", NUM_DAYS)}
        for path, arguments in specs.items():
            path.write_text(json.dumps(ingestion_spec(*arguments)))
        self.control("ingest", *specs)
        self.control("down", "indexer")

    def truth(self) -> Placement:
        """By calls that Henge does not make."""
        placement: Placement = {}
        for name in call(self.coordinator, f"{API}/metadata/datasources"):
            used = call(self.coordinator, f"{API}/metadata/datasources/{name}/segments")
            placement |= {segment: [] for segment in used}
        for server in sorted(call(self.coordinator, f"{API}/servers")):
            for segment in call(self.coordinator, f"{API}/servers/{server}/segments"):
                placement.setdefault(segment, []).append(server)
        return placement

    def mark(self, segment: str, state: str) -> None:
        owner = "/druid/indexer/v1" if self.release == "33" else API
        call(self.coordinator, f"{owner}/datasources/sales/mark{state}", {"segmentIds": [segment]})

    @contextmanager
    def frozen(self, name: str) -> Iterator[None]:
        process = int((self.folder / name / "pid").read_text())
        os.kill(process, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(process, signal.SIGCONT)

    def run(self, *arguments: str, query: object = None) -> subprocess.CompletedProcess[str]:
        command = [self.options.build / "bin/hengectl", *arguments, "--zk", self.zookeeper, "--json"]
        return subprocess.run(command, input=json.dumps(query), capture_output=True, text=True, timeout=60, check=False)

    def hengectl(self, *arguments: str, query: object = None) -> Any:
        result = self.run(*arguments, query=query)
        if result.returncode != 0:
            sys.exit(f"FAILED: hengectl {' '.join(arguments)} exited {result.returncode}: {result.stderr}")
        return json.loads(result.stdout)

    def listed(self, *arguments: str) -> Placement:
        return {segment["id"]: segment["servers"] for segment in self.hengectl("segments", *arguments)}


class Probe:
    """The snapshots of one connection, as the window would have seen them."""

    def __init__(self, cluster: Cluster, stack: ExitStack) -> None:
        program = cluster.options.build / "tests/bin/snapshot_probe"
        self.process = stack.enter_context(
            subprocess.Popen([program, cluster.zookeeper, "sales"], stdout=subprocess.PIPE, text=True)
        )
        self.seen: list[Any] = []
        reader = threading.Thread(target=self.read)
        reader.start()
        stack.callback(reader.join)
        stack.callback(self.process.kill)

    def read(self) -> None:
        for line in self.process.stdout or ():
            if line.endswith("\n"):
                self.seen.append(json.loads(line))

    def first(self, what: str, matches: Callable[[Any], Any], since: int) -> Any:
        return wait_for(what, lambda: next(filter(matches, self.seen[since:]), None))

    def now(self, what: str, matches: Callable[[Any], Any]) -> Any:
        return self.first(what, matches, max(len(self.seen) - 1, 0))


def check_listings(cluster: Cluster) -> Placement:
    def when_loaded() -> Placement | None:
        placement = cluster.truth()
        return placement if sorted(map(len, placement.values())) == [0] + [2] * NUM_DAYS else None

    truth: Placement = wait_for("two copies of each segment", when_loaded)
    expect("segments equals Druid's placement, with [] for the unserved one", cluster.listed(), truth)
    unserved = {segment: servers for segment, servers in truth.items() if not servers}
    expect("--datasource filters", cluster.listed("--datasource", "unserved"), unserved)
    expect("an unknown datasource has no segments", cluster.listed("--datasource", "a b&c"), {})

    servers = cluster.hengectl("servers")
    expect(
        "servers agrees on tiers and sizes",
        {
            each["name"]: [each["tier"], each["size"], each["maxSize"]]
            for each in servers
            if each["role"] == "Historical"
        },
        {
            each["host"]: [each["tier"], each["currSize"], each["maxSize"]]
            for each in call(cluster.coordinator, f"{API}/servers?simple")
            if each["type"] == "historical"
        },
    )
    expect("the leaders are known", [each["role"] for each in servers if each["leader"]], ["Coordinator", "Overlord"])
    status = cluster.run("status")
    expect(
        "status finds the unserved segment",
        (status.returncode, [problem.partition(" (")[0] for problem in json.loads(status.stdout)["problems"]]),
        (1, ['The tier "no_such_tier" has no servers. 1 segment']),
    )
    return truth


def check_queries(cluster: Cluster) -> None:
    count = {"type": "count", "name": "rows"}
    query = {
        "queryType": "timeseries",
        "dataSource": "sales",
        "intervals": ["2024/2025"],
        "granularity": "all",
        "aggregations": [count],
    }
    wanted = [{"rows": NUM_DAYS * len(CITIES)}]
    wait_for("the Broker", lambda: [row["result"] for row in call(cluster.broker, "/druid/v2/", query)] == wanted)
    for who, arguments in (("the Broker", []), ("a Historical", ["--server", cluster.historicals[0]])):
        answer = cluster.hengectl("query", "-", *arguments, query=query)
        expect(f"{who} answers a query", [row["result"] for row in answer], wanted)
    refused = cluster.run("query", "-", query=query | {"aggregations": [count, count]})
    print(refused.stderr, end="")
    expect(
        "Druid's refusal is one line that names the cause",
        (refused.returncode, refused.stderr.count("\n"), "a field is missing or wrong" in refused.stderr),
        (2, 1, True),
    )


def delays_of(cluster: Cluster, probe: Probe, segment: str, state: str) -> list[int]:
    """Drop or load one segment, and return for each Historical the milliseconds from announcement to snapshot."""
    since = len(probe.seen)
    cluster.mark(segment, state)

    def delay_on(server: str) -> int:
        def shows_it(snapshot: Any) -> bool:
            return (server in snapshot["segments"].get(segment, [])) == (state == "Used")

        seen_at = probe.first(f"{segment} to be {state.lower()} on {server}", shows_it, since)["time"]
        # The "hash" of a Historical's latest change is the time at which it announced it.
        return int(seen_at - call(server, "/druid-internal/v1/segments?counter=-1&timeout=1")["counter"]["hash"])

    return [delay_on(server) for server in cluster.historicals]


def check_delays(cluster: Cluster, probe: Probe, segments: list[str]) -> None:
    for name, state in (("drop", "Unused"), ("load", "Used")):
        delays = sorted(delay for segment in segments for delay in delays_of(cluster, probe, segment, state))
        print(f"Druid {cluster.release}, from a {name}'s announcement to the snapshot, in ms: {delays}")
        expect(f"each {name} shows within a second", 0 <= delays[0] and delays[-1] <= LONGEST_DELAY_MS, True)


def check_queues(cluster: Cluster, probe: Probe, segment: str) -> None:
    """A frozen Historical keeps its queue, so there is time to look. It thaws before its session can expire."""
    slow = cluster.historicals[1]
    for action, state, copies in (("drop", "Unused", []), ("load", "Used", cluster.historicals)):
        entry = {"server": slow, "action": action, "id": segment}
        with cluster.frozen("historical1"):
            cluster.mark(segment, state)
            wait_for_entry(probe, entry)
            listed = cluster.hengectl("queues")
        expect(
            f"queues shows the {action}",
            [{key: each[key] for key in entry} for each in listed if each["server"] == slow],
            [entry],
        )
        wait_for_copies(probe, segment, copies)


def wait_for_entry(probe: Probe, entry: dict[str, str]) -> None:
    probe.now(f"{entry} to be queued", lambda seen: entry in seen["queue"])


def wait_for_copies(probe: Probe, segment: str, servers: list[str]) -> None:
    probe.now("the queue to drain", lambda seen: not seen["queue"] and seen["segments"].get(segment, []) == servers)


def check_losses(cluster: Cluster, probe: Probe, truth: Placement) -> None:
    cluster.control("down", "historical1")
    expect("ZooKeeper tells what a server that cannot be called serves", cluster.listed(), truth)
    unreachable = [each["name"] for each in cluster.hengectl("servers") if each["unreachable"]]
    expect("that server is called unreachable", unreachable, cluster.historicals[1:])

    cluster.control("down", "zookeeper")
    kept = probe.now("the loss of ZooKeeper", lambda snapshot: not snapshot["hasZooKeeper"])
    expect("the snapshot keeps its segments without ZooKeeper", kept["segments"].keys(), truth.keys())
    cluster.control("up", "zookeeper")
    left = {segment: servers[:1] for segment, servers in truth.items()}
    probe.now("the dead server to leave", lambda snapshot: snapshot["hasZooKeeper"] and snapshot["segments"] == left)
    print("ok: the connection recovers, and sees the dead server leave")


def check_release(options: argparse.Namespace, release: str) -> None:
    with running(options, release) as druid, ExitStack() as stack:
        cluster = Cluster(druid)
        truth = check_listings(cluster)
        check_queries(cluster)
        probe = Probe(cluster, stack)
        first = probe.now("the first snapshot", lambda seen: seen["segments"] == truth and seen["columns"])
        expect("columns are found", first["columns"], {"city": "STRING", "price": "LONG"})
        served = sorted(segment for segment, servers in truth.items() if servers)
        check_delays(cluster, probe, served[:3])
        check_queues(cluster, probe, served[3])
        check_losses(cluster, probe, truth)


def main() -> None:
    parser = option_parser(__doc__, 18100)
    parser.add_argument("--only", choices=RELEASES, help="check one release")
    options = parser.parse_args()
    for release in [options.only] if options.only else RELEASES:
        check_release(options, release)


if __name__ == "__main__":
    main()
