#!/usr/bin/env python3
"""Check SQL, the comparison of replicas and the list of unused segments on real Druid."""

from __future__ import annotations

import json
import shutil
import subprocess
from pathlib import Path

from reference import QUICK_SETTINGS, Druid, call, expect, load, options_for_releases, running, wait_for

DAYS = ["2024-01-01", "2024-01-02", "2024-01-03"]
HISTORICALS = ["historical0", "historical1"]
BY_DAY = "-- Rows a day\nSELECT FLOOR(__time TO DAY) AS \"day\", COUNT(*) AS n, ';' AS mark FROM shop GROUP BY 1; -- end\n"
COUNT = [{"type": "count", "name": "rows"}]
NATIVE: dict[str, dict[str, object]] = {
    "timeseries": {"granularity": "all", "aggregations": COUNT},
    "topN": {"granularity": "all", "aggregations": COUNT, "dimension": "key", "metric": "rows", "threshold": 99},
    "groupBy": {"granularity": "day", "aggregations": COUNT, "dimensions": ["key"]},
    "scan": {},
    "search": {"granularity": "all"},
}


def run(druid: Druid, text: str, *options: str) -> subprocess.CompletedProcess[str]:
    file = druid.folder / "query.txt"
    file.write_text(text)
    return druid.hengectl("query", file, *options)


def check_sql(druid: Druid) -> None:
    expected = call(druid.broker, "/druid/v2/sql", {"query": BY_DAY.rpartition(";")[0]})
    expect("SQL gives Druid's answer", json.loads(run(druid, BY_DAY, "--json").stdout), expected)
    saved = "\ufeff" + BY_DAY.replace("\n", "\r\n")
    rows = [line.split() for line in run(druid, saved).stdout.splitlines()]
    expect("and as a table", rows, [["day", "n", "mark"], *([f"{day}T00:00:00.000Z", "30", ";"] for day in DAYS)])
    request = {"query": "SELECT COUNT(*) FROM shop WHERE 1 = ?", "parameters": [{"type": "INTEGER", "value": 1}]}
    as_csv = json.dumps(request | {"resultFormat": "csv"})
    expect("a request keeps its own format", run(druid, as_csv, "--json").stdout, "90\n")
    expect("but for a table", run(druid, as_csv).stdout.split()[-1], "90")
    expect("no row is no fault", run(druid, "SELECT * FROM shop WHERE 1 = 0").stdout, "No rows.\n")
    for text, words in (
        ("SELECT\n  nope FROM shop", "line [2], column [3]"),
        ("SELECT *\nFROM shop shop shop", "line [2], column [16]"),
        ("INSERT INTO copy SELECT * FROM shop PARTITIONED BY DAY", "INSERT"),
    ):
        refusal = run(druid, text)
        expect(f"a fault says {words}", (refusal.returncode, words in refusal.stderr or refusal.stderr), (2, True))
    refusal = run(druid, BY_DAY, "--server", druid.address(HISTORICALS[0]))
    expect("a Historical takes no SQL", "only a cluster's Broker" in refusal.stderr, True)


def check_replicas(druid: Druid, status: int, verdicts: list[str]) -> None:
    scope = {"dataSource": "shop", "intervals": "2024-01-01/2024-01-03T12"}
    queries = {name: json.dumps({"queryType": name} | scope | rest) for name, rest in NATIVE.items()}
    for name, text in (queries | {"SQL": BY_DAY}).items():
        done = run(druid, text, "--replicas", "--json")
        found = [each["verdict"] for each in json.loads(done.stdout)["segments"]] if done.stdout else done.stderr
        expect(f"{name} on every replica: {verdicts}", (done.returncode, found), (status, verdicts))


def check(druid: Druid) -> None:
    druid.start("zookeeper", "coordinator", "broker", "indexer", *HISTORICALS, settings=QUICK_SETTINGS)
    shop = druid.ingest("shop", DAYS)
    druid.set_rules("other", load({"_default_tier": 1}))
    other, _ = druid.ingest("other", DAYS[:2], rows=31)
    druid.control("down", "indexer")
    everything = {segment["identifier"] for segment in shop}
    wait_for("both copies", lambda: all(everything <= druid.served_by(name) for name in HISTORICALS))
    count = {"query": "SELECT COUNT(*) AS n FROM shop"}
    wait_for("the table", lambda: call(druid.broker, "/druid/v2/sql", count) == [{"n": 90}])
    check_sql(druid)
    check_replicas(druid, 0, ["agrees"] * 3)

    # One Historical loads the first day again, from an archive that has been overwritten since.
    druid.configure(pauseCoordination=True)
    druid.await_runs()
    druid.order(HISTORICALS[1], "drop", shop[0])
    cached = druid.folder / HISTORICALS[1] / "cache/shop"
    wait_for("its files to go", lambda: not list(cached.glob(f"{DAYS[0]}*")))
    shutil.copy(Path(other["loadSpec"]["path"]), Path(shop[0]["loadSpec"]["path"]))
    druid.order(HISTORICALS[1], "load", shop[0])
    check_replicas(druid, 1, ["differs", "agrees", "agrees"])
    expect("the difference is named", "30 against 31" in run(druid, BY_DAY, "--replicas").stdout, True)

    druid.configure(pauseCoordination=False)
    druid.mark(other, "Unused")
    wait_for("its drop", lambda: not any(other["identifier"] in druid.served_by(name) for name in HISTORICALS))
    listed = druid.hengectl("segments", "--unused", "--json")
    if druid.release == "28":
        expect("an old release says that it cannot list them", "cannot list unused" in listed.stderr, True)
    else:
        unused = [each["id"] for each in json.loads(listed.stdout) if each["usage"] == "unused"]
        expect("the unused segments", unused, [other["identifier"]])


def main() -> None:
    options = options_for_releases(__doc__, 20100)
    for release in options.release:
        with running(options, release) as druid:
            check(druid)


if __name__ == "__main__":
    main()
