#!/usr/bin/env python3
"""Stage faults that the drill lacks, many of them two at once, and check what hengectl makes of each."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from reference import QUICK_SETTINGS, RELEASES, Druid, Segment, index_task, load, option_parser, running, wait_for
from relay import Relay

DEFAULT = "_default_tier"
DAY = "2020-01-01"
PARKED = load({})
TIERS = {"historical0": DEFAULT, "historical1": DEFAULT, "historical2": "small", "historical3": "slow"}
SETTINGS = [
    *QUICK_SETTINGS,
    *(f"{name}:druid.server.tier={tier}" for name, tier in TIERS.items()),
    'broker:druid.broker.segment.watchedTiers=["_default_tier","slow"]',
    "historical2:druid.server.maxSize=200000",
    'historical2:druid.segmentCache.locations=[{"path":"cache","maxSize":"40000"}]',
    "historical2:druid.segmentCache.numLoadingThreads=8",
    "historical3:druid.segmentCache.numLoadingThreads=1",
]


@dataclass
class Fault:
    """`holds` confirms the state through Druid's own APIs, before hengectl is asked once."""

    segment: Segment
    causes: list[str]
    holds: Callable[[], Any]
    words: list[str] = field(default_factory=list)


class Stage:
    def __init__(self, druid: Druid) -> None:
        self.druid = druid
        self.num_passed = self.num_failed = 0

    def ingest(self, name: str, *rules: dict[str, Any], days: tuple[str, ...] = (DAY,), **shape: Any) -> list[Segment]:
        self.druid.set_rules(name, *rules)
        return self.druid.ingest(name, days, **shape)

    def holders(self, segment: Segment) -> list[str]:
        running_now = (name for name in TIERS if (self.druid.folder / name / "pid").exists())
        return [name for name in running_now if segment["identifier"] in self.druid.served_by(name)]

    def placed(self, segment: Segment, copies: int, wanted: int) -> Callable[[], bool]:
        return lambda: (
            self.druid.record(segment).get("replicationFactor") == wanted and len(self.holders(segment)) == copies
        )

    def gone(self, segment: Segment) -> Callable[[], bool]:
        return lambda: not self.druid.record(segment) and not self.holders(segment)

    def queued(self, segment: Segment) -> Callable[[], bool]:
        return lambda: any(
            segment["identifier"] in queue["segmentsToLoad"] for queue in self.druid.ask("loadqueue").values()
        )

    def score(self, name: str, found: object, expected: object, output: str, words: list[str]) -> None:
        absent = [word for word in words if word not in output]
        has_passed = found == expected and not absent
        self.num_passed += has_passed
        self.num_failed += not has_passed
        print(f"{'pass' if has_passed else 'FAIL'}  {name:<34}{expected}", flush=True)
        if not has_passed:
            print(f"      found {found}, and not {absent}\n{output}", flush=True)

    def check(self, name: str, fault: Fault) -> None:
        wait_for(f"Druid to confirm {name}", fault.holds)
        holders = self.holders(fault.segment)
        done = self.druid.hengectl("explain", "--probe", "--json", fault.segment["identifier"])
        causes = [cause["cause"] for cause in json.loads(done.stdout or '{"causes": []}')["causes"]]
        if self.holders(fault.segment) != holders:
            causes.append("the probe changed what is served")
        self.score(
            name,
            (causes, done.returncode),
            (fault.causes, int(bool(fault.causes))),
            done.stdout + done.stderr,
            fault.words,
        )

    def check_range(self, name: str, arguments: list[str], expected: list[str], *words: str) -> None:
        done = self.druid.hengectl("explain", "--json", *arguments)
        answer = json.loads(done.stdout)
        causes = [answer["gapCause"]] + [
            (group["example"]["causes"] or [{"cause": "healthy"}])[0] for group in answer["groups"]
        ]
        self.score(name, [cause["cause"] for cause in causes if cause], expected, done.stdout, list(words))


def archive(segment: Segment) -> Path:
    return Path(segment["loadSpec"]["path"])


# Faults that can stand side by side.


def healthy_with_dates_in_its_name(stage: Stage) -> Fault:
    [segment] = stage.ingest("a b&c_2019-01-01T00:00:00.000Z_2019-01-02T00:00:00.000Z_é")
    return Fault(segment, [], lambda: stage.placed(segment, 2, 2)() and stage.druid.is_routed(segment))


def healthy_beside_a_drop_rule(stage: Stage) -> Fault:
    drop = {"type": "dropByInterval", "interval": "2020-01-01/2020-01-20"}
    [segment] = stage.ingest("month", drop, load({DEFAULT: 1}), granularity="MONTH")
    return Fault(
        segment, [], lambda: stage.placed(segment, 1, 1)() and stage.druid.is_routed(segment), ["unexpected-rule"]
    )


def future_falls_through_to_a_drop(stage: Stage) -> Fault:
    _, segment = stage.ingest("future", PARKED, days=(DAY, "2098-01-01"))
    stage.druid.set_rules(
        "future", load({DEFAULT: 1}, "loadByPeriod", period="P50Y", includeFuture=False), {"type": "dropForever"}
    )
    return Fault(segment, ["dropped-by-rule", "marked-unused"], stage.gone(segment), ["rule 2 (dropForever)"])


def unused_and_in_a_misspelt_tier(stage: Stage) -> Fault:
    [segment] = stage.ingest("misspelt")
    # Druid 28 marks nothing in a datasource of which nothing is served.
    wait_for("its copies", lambda: stage.druid.ask("datasources/misspelt"))
    stage.druid.mark(segment, "Unused")
    stage.druid.set_rules("misspelt", load({"Small": 1}))
    return Fault(segment, ["marked-unused", "tier-has-no-servers"], stage.gone(segment), [r"If \"small\" was meant"])


def unused_under_a_tombstone(stage: Stage) -> Fault:
    segment, _ = stage.ingest("erased", days=(DAY, "2020-01-02"))
    stage.druid.ingest("erased", ["2020-01-02"], erases="2020-01-01/2020-01-03")
    wait_for("its copies", lambda: stage.druid.ask("datasources/erased"))
    stage.druid.mark(segment, "Unused")
    return Fault(segment, ["overshadowed"], stage.gone(segment), ["tombstone"])


def too_few_servers_and_no_room(stage: Stage) -> Fault:
    [segment] = stage.ingest("both", load({DEFAULT: 3, "small": 1}), rows=3000)
    return Fault(segment, ["too-few-servers", "no-room"], stage.placed(segment, 2, 4))


def no_room_in_the_new_tier(stage: Stage) -> Fault:
    [segment] = stage.ingest("moving", load({DEFAULT: 1}), rows=3000)
    wait_for("the first copy", stage.placed(segment, 1, 1))
    stage.druid.set_rules("moving", load({"small": 1}))
    return Fault(segment, ["no-room"], stage.placed(segment, 1, 1), ["awaiting-new-tier"])


def too_few_servers_and_unwatched(stage: Stage) -> Fault:
    [segment] = stage.ingest("unwatched", load({"small": 2}))
    return Fault(segment, ["too-few-servers", "broker-ignores-tier"], stage.placed(segment, 1, 2), ["watchedTiers"])


def deleted_and_an_empty_tier(stage: Stage) -> Fault:
    [segment] = stage.ingest("deleted", PARKED)
    archive(segment).unlink()
    stage.druid.set_rules("deleted", load({"small": 1, "cold": 1}))
    return Fault(segment, ["tier-has-no-servers", "deep-storage-missing"], stage.placed(segment, 0, 2))


def truncated_archive(stage: Stage) -> Fault:
    [segment] = stage.ingest("truncated", PARKED)
    os.truncate(archive(segment), 100)
    stage.druid.set_rules("truncated", load({"small": 1}))
    return Fault(segment, ["download-failed"], stage.placed(segment, 0, 1), ["does not open either"])


def larger_than_the_cache(stage: Stage) -> Fault:
    [segment] = stage.ingest("large", load({"small": 1}), rows=1300)
    return Fault(segment, ["cache-full"], stage.placed(segment, 0, 1))


def sibling_fails_to_load(stage: Stage) -> Fault:
    segment, sibling = stage.ingest("sibling", PARKED, shards=2)
    archive(sibling).unlink()
    stage.druid.set_rules("sibling", load({DEFAULT: 1}))
    return Fault(
        segment, ["core-partition-missing"], stage.placed(segment, 1, 1), ["The cause for partition 1 is load-"]
    )


def behind_a_hung_download(stage: Stage) -> Fault:
    segment, head = stage.ingest("hung", PARKED, days=(DAY, "2020-01-02"))
    archive(head).unlink()
    os.mkfifo(archive(head))
    stage.druid.set_rules("hung", load({"slow": 1}, "loadByInterval", interval=head["interval"]), PARKED)
    wait_for("the hung download", stage.queued(head))
    stage.druid.await_runs()
    stage.druid.set_rules("hung", load({"slow": 1}))
    return Fault(segment, ["waiting-in-queue"], stage.queued(segment), [head["identifier"]])


SIDE_BY_SIDE = [
    healthy_with_dates_in_its_name,
    healthy_beside_a_drop_rule,
    future_falls_through_to_a_drop,
    unused_and_in_a_misspelt_tier,
    unused_under_a_tombstone,
    too_few_servers_and_no_room,
    no_room_in_the_new_tier,
    too_few_servers_and_unwatched,
    deleted_and_an_empty_tier,
    truncated_archive,
    larger_than_the_cache,
    sibling_fails_to_load,
    behind_a_hung_download,
]


def check_side_by_side(stage: Stage, faults: list[Fault]) -> None:
    for scenario, fault in zip(SIDE_BY_SIDE, faults, strict=True):
        stage.check(scenario.__name__, fault)
    head = stage.druid.used("hung")[1]
    stage.check("the_hung_download", Fault(head, ["load-in-progress"], stage.queued(head), ["no outcome"]))

    stage.check_range(
        "range_with_a_gap",
        ["sibling", "2020-01-01 to 2020-01-02"],
        ["no-segments", "load-failing", "core-partition-missing"],
    )
    stage.check_range("range_in_a_zone", ["month", "1 February 2020 00:30", "--time-zone", "Europe/Oslo"], ["healthy"])
    stage.check_range("range_erased", ["erased", DAY], ["no-segments"], "tombstone")
    stage.check_range("range_of_a_failed_task", ["broken", "yesterday"], ["no-segments"], "failed with")
    stage.check_range("range_misspelt", ["monht", DAY], ["no-segments"], r"\"month\" has")

    done = stage.druid.hengectl("doctor", "--json")
    steady = [
        each for each in json.loads(done.stdout)["findings"] if not each["cause"].startswith(("load-", "waiting-"))
    ]
    expected = [
        ("awaiting-new-tier", "small", 1),
        ("broker-ignores-tier", "small", 1),
        ("core-partition-missing", "", 1),
        ("no-room", "small", 2),
        ("tier-has-no-servers", "cold", 1),
        ("too-few-servers", DEFAULT, 1),
        ("too-few-servers", "small", 1),
        ("unexpected-rule", "", 0),
        ("zero-replicas", "", 3),
    ]
    stage.score(
        "doctor",
        sorted((each["cause"], each["place"] or "", each["segments"]) for each in steady),
        expected,
        done.stdout,
        ["--probe"],
    )


# Faults of the whole cluster, one after another.


def check_paused(stage: Stage, real: Segment, waiting: Segment) -> None:
    druid = stage.druid
    druid.configure(pauseCoordination=True, decommissioningNodes=[druid.address("historical2")])
    druid.await_runs()
    druid.set_rules(waiting["dataSource"], load({"small": 1}))
    stage.check(
        "paused_and_decommissioning", Fault(waiting, ["coordination-paused", "servers-decommissioning"], lambda: True)
    )

    stray = real | {
        "version": "2999-01-01T00:00:00.000Z",
        "interval": "2019-12-01T00:00:00.000Z/2020-03-01T00:00:00.000Z",
    }
    druid.order("historical0", "load", stray)
    stage.check(
        "hidden_by_a_wide_stray",
        Fault(real, ["hidden-by-stray-segment"], lambda: not druid.is_routed(real), ["2019-12-01"]),
    )
    druid.set_rules(waiting["dataSource"], PARKED)
    druid.configure(pauseCoordination=False, decommissioningNodes=[])
    wait_for("the stray to go", lambda: druid.is_routed(real))


def check_undiscovered(stage: Stage, waiting: Segment) -> None:
    druid = stage.druid
    druid.remove("historical2")
    druid.start("historical2", settings=["historical2:druid.zk.paths.base=/elsewhere"])
    druid.set_rules(waiting["dataSource"], load({"small": 1}))
    causes = ["server-undiscovered", "tier-has-no-servers"]
    stage.check("server_under_another_path", Fault(waiting, causes, stage.placed(waiting, 0, 1), ["/elsewhere"]))
    druid.control("down", "historical2")


def check_metadata_store(stage: Stage, database: Relay, waiting: Segment, healthy: Segment) -> None:
    def is_down() -> bool:
        try:
            stage.druid.ask("rules/history?count=1")
        except OSError:
            return True
        return False

    database.cut()
    stage.check("store_down_and_an_empty_tier", Fault(waiting, ["metadata-store-down", "tier-has-no-servers"], is_down))
    stage.check("healthy_while_the_store_is_down", Fault(healthy, [], is_down))
    database.restore()


def check_restarts(stage: Stage, real: Segment, short: Segment, waiting: Segment) -> None:
    druid = stage.druid
    druid.control("down", "broker")
    druid.remove("coordinator")
    wait_for("the Broker to leave", lambda: not druid.is_announced("broker"))
    stage.check("no_coordinator_and_no_broker", Fault(real, ["no-broker"], lambda: True, ["No Coordinator leads"]))

    druid.start("coordinator", settings=["coordinator:druid.coordinator.startDelay=PT1H"])
    causes = ["coordinator-not-started", "tier-has-no-servers", "too-few-servers", "no-broker"]
    stage.check("not_started_and_three_more", Fault(short, causes, lambda: druid.record(short)))

    druid.remove("coordinator")
    druid.start(
        "coordinator",
        settings=["coordinator:druid.coordinator.startDelay=PT10S", "coordinator:druid.coordinator.period=PT20M"],
    )
    wait_for("the first run", stage.placed(waiting, 0, 1))
    druid.set_rules(waiting["dataSource"], load({DEFAULT: 1}))
    stage.check("rule_newer_than_the_last_run", Fault(waiting, ["not-yet-assigned"], lambda: True))


def check_release(stage: Stage) -> None:
    druid = stage.druid
    database = Relay(druid.options.port + 9, druid.address("derby"))
    uri = f"coordinator:druid.metadata.storage.connector.connectURI=jdbc:derby://{database.address}/metadata.db;create=true"
    druid.start("zookeeper", "coordinator", "broker", "indexer", *TIERS, settings=[*SETTINGS, uri])
    with ThreadPoolExecutor(8) as pool:
        parked = pool.submit(stage.ingest, "parked", PARKED, days=(DAY, "2020-01-02", "2020-01-03"))
        broken = index_task("broken", ["no time"])
        broken["spec"]["tuningConfig"]["maxParseExceptions"] = 0
        failed = pool.submit(druid.run_task, broken)
        faults = list(pool.map(lambda scenario: scenario(stage), SIDE_BY_SIDE))
    if failed.result() != "FAILED":
        sys.exit("FAILED: the broken task succeeded")
    druid.control("down", "indexer")
    druid.await_runs()

    waiting, real, short = parked.result()[0], druid.used("month")[0], druid.used("both")[0]
    check_side_by_side(stage, faults)
    check_paused(stage, real, waiting)
    check_undiscovered(stage, waiting)
    check_metadata_store(stage, database, waiting, real)
    check_restarts(stage, real, short, waiting)
    database.cut()


def main() -> None:
    parser = option_parser(__doc__, 18200)
    parser.add_argument("--release", choices=RELEASES, default="28", help="28 keeps its queues in ZooKeeper (default)")
    options = parser.parse_args()
    with running(options, options.release) as druid:
        stage = Stage(druid)
        check_release(stage)
    print(f"{stage.num_passed} passed, {stage.num_failed} failed")
    sys.exit(stage.num_failed > 0)


if __name__ == "__main__":
    main()
