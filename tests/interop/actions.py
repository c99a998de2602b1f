#!/usr/bin/env python3
"""Do every action and its undo on real Druid, check Druid's own state and audit log, and prove read-only to be so."""

from __future__ import annotations

import json
import shutil
import sys
from datetime import UTC, datetime, timedelta
from typing import Any

from read_only import check_read_only
from reference import QUICK_SETTINGS, Druid, Rule, call, expect, load, options_for_releases, running, wait_for

NUM_DAYS = 6
HISTORICALS = ["historical0", "historical1"]
SETTINGS = [
    *QUICK_SETTINGS,
    "all:druid.zk.service.compress=false",
    "coordinator:druid.coordinator.kill.on=true",
    "coordinator:druid.coordinator.kill.bufferPeriod=P2D",
]


def copies(count: int) -> list[Rule]:
    return [load({"_default_tier": count})]


class Stage:
    """Six days of "sales" with one copy each, a newer version of the first day, and a segment that cannot load."""

    def __init__(self, druid: Druid) -> None:
        self.druid = druid
        self.historicals = [druid.address(name) for name in HISTORICALS]
        druid.start("zookeeper", "coordinator", "broker", "indexer", *HISTORICALS, settings=SETTINGS)
        # Druid never repairs the copies of an overshadowed segment, so no move may cross the orders that are given here.
        druid.configure(smartSegmentLoading=False, maxSegmentsToMove=0)
        druid.set_rules("sales", *copies(1))
        druid.set_rules("broken", *copies(0))
        days = [f"2024-01-{day + 1:02}" for day in range(NUM_DAYS)]
        druid.ingest("sales", days)
        wait_for("the first version", lambda: len(self.served()) == NUM_DAYS)
        druid.ingest("sales", days[:1])
        self.broken = druid.ingest("broken", days[:1])[0]["identifier"]
        druid.control("down", "indexer")
        shutil.rmtree(druid.folder / "deep/broken")
        self.older, self.newer, *self.days = sorted(self.used())
        self.settle("the stage is set", self.used())

    def served(self) -> dict[str, list[str]]:
        placement: dict[str, list[str]] = {}
        for name in HISTORICALS:
            for segment in self.druid.served_by(name):
                placement.setdefault(segment, []).append(self.druid.address(name))
        return placement

    def used(self) -> set[str]:
        """By the metadata store itself."""
        return set(self.druid.ask("metadata/datasources/sales/segments", ["2000/3000"]))

    def config(self) -> Any:
        return self.druid.ask("config")

    def rules(self) -> Any:
        return self.druid.ask("rules/sales")

    def act(self, *arguments: str, endangered: int = 0, status: int = 0) -> Any:
        loss = ["--accept-loss", f"{endangered}@{self.druid.zookeeper}"] if endangered else []
        result = self.druid.hengectl(*arguments, "--json", "--yes", *loss)
        report = json.loads(result.stdout or "{}")
        if (result.returncode, report.get("endangered", 0)) != (status, endangered):
            sys.exit(f"FAILED: hengectl {' '.join(arguments)} exited {result.returncode}: {result.stderr}{report}")
        return report

    def undo(self, report: Any, endangered: int = 0, status: int = 0) -> Any:
        return self.act("undo", str(report["outcome"]["number"]), endangered=endangered, status=status)

    def settle(self, what: str, segments: set[str]) -> None:
        def is_so() -> bool:
            served = self.served()
            return set(served) == segments and all(len(servers) == 1 for servers in served.values())

        try:
            wait_for(what, is_so)
        except SystemExit:
            print(f"expected one copy each of {sorted(segments)}\nfound {self.served()}")
            raise
        print(f"ok: {what}", flush=True)


def says(report: Any, words: str) -> bool:
    return any(words in consequence["text"] for consequence in report["consequences"])


def check_direct_orders(stage: Stage) -> None:
    segment = stage.days[0]
    everything = set(stage.served())
    report = stage.act("drop", segment, endangered=1)
    expect("a drop says when it is undone", "at its next run, within 1 s" in report["consequences"][0]["text"], True)
    stage.settle("the Coordinator does undo it", everything)

    pause = stage.act("pause", "--comment", "für\r\nX-Druid-Author: other")
    expect("pause", stage.config()["pauseCoordination"], True)
    audit = stage.druid.ask("config/history?count=1")[0]["auditInfo"]
    author = json.loads(stage.druid.hengectl("log", "--json").stdout)[-1]["author"]
    expect("Druid's audit log", (audit["author"], audit["comment"]), (author, "für  X-Druid-Author: other"))
    stage.druid.await_runs()

    before = stage.served()
    [other] = set(stage.historicals) - set(before[segment])
    loaded = stage.act("load", segment, "--server", other)
    expect("load", stage.served()[segment], stage.historicals)
    drop = stage.act("drop", segment, endangered=1)
    expect("drop from every server", segment in stage.served(), False)
    stage.undo(drop)
    expect("its undo", stage.served()[segment], stage.historicals)
    stage.undo(loaded)
    expect("the load's undo", stage.served(), before)

    failure = stage.act("load", stage.broken, "--server", other, status=1)
    reason = "does not exist" if stage.druid.release == "33" else "Exception loading segment"
    expect("a failed load gives the server's reason", reason in failure["outcome"]["text"], True)

    # Nobody waits for this order, so the server keeps its SUCCESS for the next.
    record = stage.druid.ask(f"metadata/datasources/sales/segments/{segment}")
    orders = "/druid-internal/v1/segments/changeRequests?timeout=1"
    for action in ("load", "drop"):
        call(other, orders, [record | {"action": action}])
        wait_for(f"the {action}", lambda: (other in stage.served()[segment]) == (action == "load"))  # noqa: B023
    loaded = stage.act("load", segment, "--server", other)
    expect("a load after an order that nobody waited for", stage.served()[segment], stage.historicals)
    stage.undo(loaded)

    marked = stage.act("mark-unused", stage.newer, endangered=1)
    expect("an older version will answer", says(marked, "An older version"), True)
    stage.act("drop", stage.newer, endangered=1)
    stage.act("load", stage.newer, "--server", other, endangered=1)
    stage.undo(marked, endangered=1)
    stage.undo(pause)
    expect("the pause's undo", stage.config()["pauseCoordination"], False)
    stage.settle("all is as before", everything)


def check_marking(stage: Stage) -> None:
    everything = stage.used()
    first = stage.act("mark-unused", stage.days[0], endangered=1)
    deadline = datetime.fromisoformat(first["undoDeadline"]) - datetime.now(UTC)
    expect("the deadline follows the buffer period", round(deadline / timedelta(hours=1)), 48)
    when = ["--datasource", "sales", "--interval", "2 Jan 2024 to 5 Jan 2024", "--time-zone", "Asia/Tokyo"]
    report = stage.act("mark-unused", *when, endangered=2)
    expect("an interval takes what is inside", stage.used(), everything - set(stage.days[:3]))
    expect("and names what straddles it", says(report, stage.days[3]), True)
    stage.settle("the Coordinator drops them", stage.used())
    stage.undo(report)
    expect("undo leaves what was unused before", stage.used(), everything - {stage.days[0]})
    stage.act("mark-used", "--datasource", "sales", "--interval", "2024-01-02")
    expect("mark used by interval", stage.used(), everything)

    report = stage.act("mark-unused", stage.older)
    stage.act("mark-used", stage.older, status=2)
    everything.remove(stage.older)
    stage.settle("an overshadowed segment needs no confirmation, and cannot come back", everything)

    report = stage.act("mark-unused", "--datasource", "sales", "--interval", "2024", endangered=NUM_DAYS)
    stage.settle("a whole datasource goes", set())
    stage.undo(report)
    stage.settle("and comes back", everything)


def check_rules(stage: Stage) -> None:
    everything, before = stage.used(), stage.rules()
    wait_for("the Coordinator's list", lambda: len(stage.druid.used("sales")) == len(everything))
    rules = [{"type": "dropByInterval", "interval": "2024-01-01/2024-01-04"}, *copies(1)]
    save = ["set-rules", "--datasource", "sales", json.dumps(rules), "--based-on"]
    stage.act(*save, json.dumps(copies(2)), status=2)
    stage.act("set-rules", "--datasource", "sales", '[{"type": "novel"}]', endangered=NUM_DAYS, status=1)
    expect("a stale edit, and a type that Druid refuses, change nothing", stage.rules(), before)

    report = stage.act(*save, json.dumps(copies(1)), "--comment", "retention", endangered=3)
    history = stage.druid.ask("rules/sales/history?count=1")
    expect("the rules' audit entry", history[0]["auditInfo"]["comment"], "retention")
    stage.settle("the drop rule takes as many as the plan said", set(stage.days[2:]))
    stage.undo(report)
    expect("undo restores the rules", stage.rules(), before)
    stage.settle("and the segments", everything)

    defaults = stage.druid.ask("rules/_default")
    stage.undo(stage.act("set-rules", "--datasource", "_default", json.dumps(copies(1))))
    expect("the default rules and their undo", stage.druid.ask("rules/_default"), defaults)


def check_drain(stage: Stage) -> None:
    everything = set(stage.served())
    stage.druid.configure(decommissioningNodes=["retired:8083"], replicantLifetime=77, smartSegmentLoading=True)
    settings = stage.config()
    leaving = stage.served()[stage.newer][0]
    [staying] = set(stage.historicals) - {leaving}
    report = stage.act("drain", leaving)
    expect("a drain ends safe", report["drain"][0]["state"], "safe-to-terminate")
    expect("with every segment on the other server", stage.served(), {segment: [staying] for segment in everything})

    stuck = stage.act("drain", leaving, staying, status=1)
    states = {status["server"]: status["state"] for status in stuck["drain"]}
    expect("one with nowhere to go is stuck", states, {leaving: "safe-to-terminate", staying: "stuck"})
    stage.undo(stuck)
    expect("undo keeps the first", set(stage.config()["decommissioningNodes"]), {"retired:8083", leaving})
    stage.act("drain", "--cancel", leaving)
    expect("a cancel leaves every setting as it was", stage.config(), settings)

    stage.act("pause")
    stage.act("drain", staying, status=1)
    stage.act("drain", "--cancel", staying)
    stage.act("resume")
    expect("resume", stage.config(), settings)


def main() -> None:
    options = options_for_releases(__doc__, 18400)
    for release in options.release:
        with running(options, release) as druid:
            stage = Stage(druid)
            for check in (check_direct_orders, check_marking, check_rules, check_drain):
                check(stage)
            druid.set_rules("broken", *copies(1))
            check_read_only(druid, HISTORICALS, stage.days[0], stage.older, stage.broken)


if __name__ == "__main__":
    main()
