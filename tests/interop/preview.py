#!/usr/bin/env python3
"""Check that `hengectl preview` foretells what a real Druid 33 Coordinator then does, on two tiers of two servers."""

from __future__ import annotations

import json
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from reference import QUICK_SETTINGS, Druid, Rule, call, expect, load, option_parser, quote, running, wait_for

TIERS = ["hot", "hot", "cold", "cold"]
DATA_SOURCES = ["events", "metrics"]
DEFAULTS = "_default"
# A cold server has room for every small segment, and for one of the three bulky ones.
COLD_BYTES = 300_000
BULKY_BYTES = 180_000
SETTINGS = [
    *QUICK_SETTINGS,
    "coordinator:druid.coordinator.period=PT0.3S",
    "coordinator:druid.manager.segments.pollDuration=PT0.3S",
    "historical:druid.segmentCache.dropSegmentDelayMillis=0",
    *(f"historical{index}:druid.server.tier={tier}" for index, tier in enumerate(TIERS)),
    *(f"historical{index}:druid.server.maxSize={COLD_BYTES}" for index, tier in enumerate(TIERS) if tier == "cold"),
]


def iso(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%S.") + f"{moment.microsecond // 1000:03}Z"


def ingestion(data_source: str, width: str, moments: list[datetime], texts: tuple[str, ...] = ("a",)) -> Any:
    """A segment for each moment and text; the texts make core partitions."""
    rows = [{"time": iso(moment), "text": text} for moment in moments for text in texts]
    schema = {
        "dataSource": data_source,
        "timestampSpec": {"column": "time"},
        "dimensionsSpec": {"dimensions": ["text"]},
        "granularitySpec": {"segmentGranularity": width, "rollup": False},
    }
    source = {"type": "inline", "data": "\n".join(map(json.dumps, rows))}
    io_config = {"type": "index", "inputSource": source, "inputFormat": {"type": "json"}}
    tuning = {"type": "index", "partitionsSpec": {"type": "dynamic", "maxRowsPerSegment": 1}}
    return {"type": "index", "spec": {"dataSchema": schema, "ioConfig": io_config, "tuningConfig": tuning}}


def ingestion_rounds(now: datetime) -> list[list[Any]]:
    """Segments from an hour to a year wide, before and after now. The second round overshadows one of the first."""

    def ago(unit: str, *counts: int) -> list[datetime]:
        return [now - timedelta(**{unit: count}) for count in counts]

    covered = ago("days", 12)[0].replace(hour=1)
    bulk = random.Random(0).randbytes(BULKY_BYTES // 2).hex()
    first = [
        ingestion("events", "hour", ago("hours", -2, 0, 1, 2, 5, 23, 24, 25)),
        ingestion("events", "day", ago("days", -4, 4, 7, 12, 30, 31), ("a", "b")),
        ingestion("events", "month", ago("days", 95, 190)),
        ingestion("events", "year", ago("days", 800)),
        ingestion("metrics", "week", ago("weeks", -1, 0, 1, 4, 13, 52)),
        ingestion("bulky", "day", ago("days", 1, 2, 3), (bulk,)),
    ]
    return [first, [ingestion("events", "six_hour", [covered + timedelta(hours=6 * part) for part in range(4)])]]


@dataclass(frozen=True)
class State:
    """By calls that Henge does not make."""

    used: frozenset[str]
    # A server, a segment's id and its size.
    copies: frozenset[tuple[str, str, int]]

    def served(self) -> set[str]:
        return {segment for _, segment, _ in self.copies}


class Cluster:
    def __init__(self, druid: Druid) -> None:
        self.druid, self.ask = druid, druid.ask
        names = [f"historical{index}" for index in range(len(TIERS))]
        self.servers = [druid.address(name) for name in names]
        druid.start("zookeeper", "coordinator", "indexer", *names, settings=SETTINGS)
        # Overshadowed segments are to stay used, however long this takes. The balancer would never rest: it moves a
        # segment to and fro between two servers of equal cost.
        druid.configure(millisToWaitBeforeDeleting=10**9, smartSegmentLoading=False, maxSegmentsToMove=0)
        druid.set_rules(DEFAULTS, load({"hot": 1, "cold": 1}))
        druid.set_rules("bulky", load({"hot": 1}))
        for tasks in ingestion_rounds(datetime.now(UTC)):
            with ThreadPoolExecutor(len(tasks)) as pool:
                expect("ingestion", set(pool.map(druid.run_task, tasks)), {"SUCCESS"})
            self.settle()
        druid.control("down", "indexer")
        self.records = {record["identifier"]: record for record in self.ask("metadata/segments")}

    def state(self) -> State:
        copies = {
            (server, record["identifier"], record["size"])
            for server in self.ask("servers")
            if server in self.servers
            for record in self.ask(f"servers/{server}/segments?full")
        }
        return State(frozenset(record["identifier"] for record in self.ask("metadata/segments")), frozenset(copies))

    def is_idle(self) -> bool:
        return not any(
            queue["segmentsToLoad"] or queue["segmentsToDrop"] for queue in self.ask("loadqueue?simple").values()
        )

    def last_run(self) -> object:
        return next(
            group.get("lastRunEnd") for group in self.ask("duties")["dutyGroups"] if "Historical" in group["name"]
        )

    def await_calm(self, look: Callable[[], object], is_idle: Callable[[], bool]) -> None:
        runs: set[object] = set()
        last = look()

        def is_calm() -> bool:
            nonlocal last
            before, last = last, look()
            if last != before or not is_idle():
                runs.clear()
            runs.add(self.last_run())
            return len(runs) > 6

        wait_for("the Coordinator to come to rest", is_calm, 120)

    def settle(self) -> State:
        """Wait until nothing has changed or been queued for six runs."""
        self.await_calm(self.state, self.is_idle)
        return self.state()

    def restore(self) -> None:
        """Bring back every segment, so that the next rules have something to drop."""
        for name in DATA_SOURCES:
            self.druid.set_rules(name, load({"hot": 1, "cold": 1}))
        for segment in sorted(self.records.keys() - self.settle().used):
            path = f"datasources/{self.records[segment]['dataSource']}/segments/{quote(segment)}"
            call(self.druid.coordinator, f"/druid/indexer/v1/{path}", {})
        wait_for("all segments to be used", lambda: self.state().used == self.records.keys())
        self.settle()

    def drain(self, server: str) -> None:
        """Let the balancer work until the server has lost nothing for six runs."""
        self.druid.configure(decommissioningNodes=[server], maxSegmentsToMove=100)
        self.await_calm(lambda: sorted(self.ask(f"servers/{server}/segments")), lambda: True)
        self.druid.configure(maxSegmentsToMove=0)

    def kill(self, index: int) -> None:
        self.druid.remove(f"historical{index}")
        wait_for("the server to leave", lambda: self.servers[index] not in self.ask("servers"))

    def check(self, what: str, arguments: list[str], change: Callable[[], object]) -> Any:
        """Preview a change, make it, and compare. Returns the preview."""
        # Periods are whole hours, so only at the hour does a segment pass from one rule to another by itself.
        if (left := -time.time() % 3600) < 45 or left > 3590:
            time.sleep((left + 2) % 3600 if left < 45 else 0)
            self.settle()
        before = self.state()
        overshadowed = {
            record["identifier"]
            for record in self.ask("metadata/segments?includeOvershadowedStatus")
            if record["overshadowed"]
        }
        result = self.druid.hengectl("preview", *arguments, "--json")
        if result.returncode > 1:
            sys.exit(f"FAILED: {what}: {result.stderr}{result.stdout}")
        preview = json.loads(result.stdout)
        change()
        after = self.settle()

        sizes: dict[str, list[int]] = {tier: [] for tier in TIERS}
        for server, _, size in after.copies:
            sizes[TIERS[self.servers.index(server)]].append(size)
        done = {
            "tiers": {tier: {"copies": len(each), "size": sum(each)} for tier, each in sizes.items()},
            "unused": sorted(before.used - after.used),
            "lost": sorted(before.served() - after.served() - overshadowed),
        }
        foretold = {
            "tiers": {tier["tier"]: tier["after"] for tier in preview["tiers"]},
            "unused": sorted(segment for group in preview["markedUnused"] for segment in group["ids"]),
            "lost": sorted(
                segment for group in preview["losses"] if not group["temporary"] for segment in group["ids"]
            ),
        }
        counts = ", ".join(f"{len(each)} on {tier}" for tier, each in sizes.items())
        expect(f"{what}: {counts}, {len(done['unused'])} unused, {len(done['lost'])} lost", foretold, done)
        if result.returncode != (1 if preview["losses"] or not preview["fits"] else 0):
            sys.exit(f"FAILED: {what}: exit status {result.returncode}")
        return preview

    def check_rules(self, what: str, data_source: str, rules: list[Rule]) -> Any:
        owner = ["--defaults"] if data_source == DEFAULTS else ["--datasource", data_source]
        file = self.druid.folder / "rules.json"
        file.write_text(json.dumps(rules))
        return self.check(what, [str(file), *owner], lambda: self.druid.set_rules(data_source, *rules))


def random_rule(chance: random.Random, edges: list[datetime]) -> Rule:
    effect = chance.choices(["load", "drop", "broadcast"], [6, 3, 1])[0]
    extent = chance.choices(["Forever", "ByInterval", "ByPeriod", "BeforeByPeriod"], [1, 4, 4, 3 * (effect == "drop")])[
        0
    ]
    rule: Rule = {"type": effect + extent}
    if extent == "ByInterval":
        # On a segment's edge, a millisecond off it, or well inside.
        nudges = [timedelta(milliseconds=count) for count in (0, 0, 0, 1, -1, 1_200_000)]
        rule["interval"] = "/".join(iso(edge + chance.choice(nudges)) for edge in sorted(chance.sample(edges, 2)))
    elif extent != "Forever":
        rule["period"] = chance.choice(
            ["PT1H", "PT2H", "PT24H", "P1DT1H", "P4D", "P1W", "P12D", "P30D", "P1M", "P3M", "P1Y"]
        )
    if extent == "ByPeriod" and chance.random() < 0.6:
        rule["includeFuture"] = chance.random() < 0.3
    if effect == "load" and chance.random() < 0.95:
        tiers = chance.choices([["hot"], ["cold"], ["hot", "cold"], ["Hot"], ["cold", "hto"], []], [4, 4, 4, 1, 1, 1])[
            0
        ]
        rule["tieredReplicants"] = {tier: chance.choices([0, 1, 2, 3], [1, 4, 3, 1])[0] for tier in tiers}
    return rule


def check_random_rules(cluster: Cluster, seeds: range) -> None:
    edges = sorted(
        {datetime.fromisoformat(edge) for record in cluster.records.values() for edge in record["interval"].split("/")}
    )
    kinds: Counter[str] = Counter()
    for seed in seeds:
        if len(cluster.state().used) < 0.7 * len(cluster.records):
            cluster.restore()
        chance = random.Random(seed)
        data_source = chance.choices([*DATA_SOURCES, DEFAULTS], [5, 2, 3])[0]
        rules = [random_rule(chance, edges) for _ in range(chance.randint(1, 4))]
        if data_source == DEFAULTS:
            # Or the datasources' own rules might leave nothing to the defaults.
            cluster.check_rules(f"seed {seed}, first no rules for events", "events", [])
        kinds.update(rule["type"] for rule in rules)
        print(f"   {data_source} {json.dumps(rules)}")
        cluster.check_rules(f"seed {seed}", data_source, rules)
    print(f"rules tried: {dict(sorted(kinds.items()))}")


def causes(preview: Any, part: str) -> set[str]:
    return {each["cause"] for each in preview[part]}


def check_room_and_servers(cluster: Cluster) -> None:
    hot, other_hot = cluster.servers[:2]
    cluster.restore()
    preview = cluster.check_rules("a tier that holds two of three", "bulky", [load({"cold": 1})])
    expect("the third lacks room", causes(preview, "shortfalls"), {"no-room"})

    cluster.check_rules("two replicas", "metrics", [load({"hot": 2})])
    preview = cluster.check("a drain", ["--drain", hot], lambda: cluster.drain(hot))
    stuck = sum(each["copies"] for each in preview["shortfalls"] if each["cause"] == "not-draining")
    expect("what stays on the draining server", stuck, sum(server == hot for server, _, _ in cluster.state().copies))
    cluster.check_rules("one replica, which lets the drain end", "metrics", [load({"hot": 1})])
    cluster.druid.configure(decommissioningNodes=[])

    cluster.check("a lost server", ["--lose", other_hot], lambda: cluster.kill(1))
    preview = cluster.check("a tier's last server lost", ["--lose", hot], lambda: cluster.kill(0))
    expect("why its data is gone", "tier-has-no-servers" in causes(preview, "losses"), True)


def main() -> None:
    parser = option_parser(__doc__, 18300)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=20, help="how many random changes (default 20)")
    options = parser.parse_args()
    with running(options, "33") as druid:
        cluster = Cluster(druid)
        check_random_rules(cluster, range(options.first_seed, options.first_seed + options.seeds))
        check_room_and_servers(cluster)


if __name__ == "__main__":
    main()
