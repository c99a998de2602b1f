#!/usr/bin/env python3
"""Check Henge's percentiles from real Druid's HTTP emitter and request logs against a calculation here."""

from __future__ import annotations

import json
import signal
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError

from reference import HOST, QUICK_SETTINGS, Druid, call, expect, options_for_releases, running, wait_for

Event = dict[str, Any]

SAMPLE = Path(__file__).resolve().parent.parent / "core/query/corpus/segments/edge-2024"
BROKER, HISTORICAL = "broker", "historical0"
NUM_ROUNDS = 40
RECEIVER_OFFSET = 19


class Timed(NamedTuple):
    identifier: str
    millis: int
    ended: int
    kind: str


def millis_of(moment: str) -> int:
    return round(datetime.fromisoformat(moment).timestamp() * 1000)


def figures_of(queries: Iterable[Timed]) -> list[int]:
    """The count, then p50, p95 and p99 by nearest rank."""
    times = sorted(query.millis for query in queries)
    return [len(times), *(times[-(-len(times) * percent // 100) - 1] for percent in (50, 95, 99))]


def check_line(what: str, line: Event, queries: list[Timed], step: int) -> None:
    def found(figures: Event) -> list[int]:
        return [figures[key] for key in ("queries", "p50", "p95", "p99")]

    expect(f"{what}: {figures_of(queries)}", found(line), figures_of(queries))
    steps = defaultdict(list)
    for query in queries:
        steps[query.ended - query.ended % step].append(query)
    plotted = {millis_of(point["start"]): found(point) for point in line["points"] if point["queries"]}
    expect(f"{what}: {len(steps)} plotted points", plotted, {start: figures_of(each) for start, each in steps.items()})


def check_report(what: str, report: Event, broker: list[Timed], historical: list[Timed]) -> None:
    """Each query is known by the id that this script gave it, and by nothing that Henge goes by."""
    sent = [query for query in broker if query.identifier.startswith(("native-", "sql-", "bad-"))]
    direct = [query for query in historical if query.identifier.startswith("direct-")]
    parts = [query for query in historical if query not in direct]
    step = report["stepMillis"]
    expect(f"{what}: the number sent", len(sent) + len(direct), 3 * NUM_ROUNDS + 1)
    # A Broker asks for each new segment's columns by itself.
    sent += [query for query in broker if query.kind == "segmentMetadata"]
    expect(f"{what}: each query counts once", report["total"]["queries"], len(sent) + len(direct))
    check_line(f"{what}, all", report["total"], sent + direct, step)
    broker_line, *others = (line for line in report["servers"] if line["vantage"] == "whole")
    check_line(f"{what}, the Broker", broker_line, sent, step)
    check_line(f"{what}, the Historical when asked directly", others[0], direct, step)
    part_line = next(line for line in report["servers"] if line["vantage"] == "part")
    check_line(f"{what}, the Historical's parts", part_line, parts, step)
    on_table = [query for query in sent + direct if not query.identifier.startswith("bad-")]
    table_line = next(line for line in report["dataSources"] if line["name"] == "edge")
    check_line(f"{what}, the datasource", table_line, on_table, step)
    slowest = sorted((query.millis for query in sent + direct), reverse=True)[:50]
    expect(f"{what}: the slowest", [query["millis"] for query in report["slowest"]], slowest)
    expect(f"{what}: each has its text", all(query["native"] or query["sql"] for query in report["slowest"]), True)


def logged(folder: Path) -> list[Timed]:
    queries = []
    for line in (line for log in folder.glob("*.log") for line in log.read_text().splitlines()):
        start, _, *objects = line.split("\t")
        members = {key: value for text in objects if text for key, value in json.loads(text).items()}
        is_sql = "sqlQuery/time" in members
        millis = members["sqlQuery/time" if is_sql else "query/time"]
        identifier = members["context"]["sqlQueryId" if is_sql else "queryId"]
        queries.append(Timed(identifier, millis, millis_of(start) + millis, members.get("queryType", "sql")))
    return queries


def emitted(druid: Druid, name: str, *metrics: str) -> list[Event]:
    """From the logging emitter, which stands for the one that the cluster had before."""
    lines = (druid.folder / name / "log").read_text().split("\n")[:-1]
    events = (json.loads(line[line.index("{") :]) for line in lines if "LoggingEmitter" in line and '"feed"' in line)
    return [event for event in events if event.get("metric") in metrics]


def emitted_times(druid: Druid, name: str) -> list[Timed]:
    events = emitted(druid, name, "query/time", "sqlQuery/time")
    return [Timed(each["id"], each["value"], millis_of(each["timestamp"]), each.get("type", "sql")) for each in events]


@contextmanager
def receiving(druid: Druid) -> Iterator[tuple[subprocess.Popen[str], list[str]]]:
    """The receiver, and the lines that it says to paste."""
    address = f"{HOST}:{druid.options.port + RECEIVER_OFFSET}"
    command = [druid.options.build / "bin/hengectl", "latency", "--json", "--receive", address, "--beside", "logging"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as receiver:
        try:
            assert receiver.stderr
            lines = []
            while (line := receiver.stderr.readline()) and "Collecting" not in line:
                lines.append(line.strip())
            expect("the receiver listens", bool(line), True)
            monitors = [line.removeprefix("# ") for line in lines if line.startswith("# org.")]
            pasted = [line for line in lines if line.startswith("druid.")]
            yield receiver, [*pasted, f"druid.monitoring.monitors={json.dumps(monitors)}"]
        finally:
            receiver.kill()


def settings_for(druid: Druid, pasted: list[str]) -> list[str]:
    settings = [
        *QUICK_SETTINGS,
        f"{BROKER}:druid.sql.planner.metadataRefreshPeriod=PT1S",
        f"{HISTORICAL}:druid.historical.cache.useCache=true",
        f"{HISTORICAL}:druid.historical.cache.populateCache=true",
        f"{HISTORICAL}:druid.emitter.http.batchingStrategy=NEWLINES",
        f"{HISTORICAL}:druid.emitter.http.contentEncoding=GZIP",
    ]
    for name in (BROKER, HISTORICAL):
        loggers = [{"type": "file", "dir": str(druid.folder / "logs" / name)}, {"type": "emitter", "feed": "requests"}]
        own = [
            "druid.monitoring.emissionPeriod=PT2S",
            "druid.request.logging.type=composing",
            f"druid.request.logging.loggerProviders={json.dumps(loggers)}",
        ]
        settings += [f"{name}:{line}" for line in pasted + own]
    return settings


def send_queries(druid: Druid) -> None:
    segment = json.loads((SAMPLE / "segment.json").read_text())
    druid.order(HISTORICAL, "load", segment | {"loadSpec": {"type": "local", "path": str(SAMPLE / "index.zip")}})
    wait_for("the table's columns", lambda: emitted(druid, BROKER, "query/time"))
    time.sleep(3)
    for number in range(NUM_ROUNDS):
        native = {
            "queryType": "topN",
            "dataSource": "edge",
            "intervals": ["2024/2025"],
            "granularity": "all",
            "dimension": "cat",
            "metric": "n",
            "threshold": 1 + number % 7,
            "aggregations": [{"type": "count", "name": "n"}],
        }
        call(druid.broker, "/druid/v2/", native | {"context": {"queryId": f"native-{number}"}})
        call(druid.address(HISTORICAL), "/druid/v2/", native | {"context": {"queryId": f"direct-{number}"}})
        sql = f"SELECT COUNT(*) FROM edge WHERE lng > {number}"
        call(druid.broker, "/druid/v2/sql", {"query": sql, "context": {"sqlQueryId": f"sql-{number}"}})
    with suppress(HTTPError):
        call(druid.broker, "/druid/v2/sql", {"query": "SELECT nope FROM edge", "context": {"sqlQueryId": "bad-sql"}})


def check(druid: Druid) -> None:
    with receiving(druid) as (receiver, pasted):
        druid.start("zookeeper", BROKER, HISTORICAL, settings=settings_for(druid, pasted))
        send_queries(druid)
        # One period of the monitors, one flush, and a margin.
        time.sleep(12)
        receiver.send_signal(signal.SIGINT)
        report = json.loads(receiver.communicate(timeout=60)[0])
    check_report("the emitter", report, emitted_times(druid, BROKER), emitted_times(druid, HISTORICAL))
    for member, metric in (("cacheHits", "hits"), ("cacheMisses", "misses")):
        count = sum(event["value"] for event in emitted(druid, HISTORICAL, f"query/cache/delta/{metric}"))
        expect(f"the emitter: {count} cache {metric}", (report["total"][member], count > 0), (count, True))

    logs = druid.folder / "logs"
    command = [druid.options.build / "bin/hengectl", "latency", "--json", logs, logs / BROKER]
    report = json.loads(subprocess.run(command, check=True, capture_output=True, text=True, timeout=60).stdout)
    check_report("the logs", report, logged(logs / BROKER), logged(logs / HISTORICAL))


def main() -> None:
    options = options_for_releases(__doc__, 19460)
    for release in options.release:
        with running(options, release) as druid:
            check(druid)


if __name__ == "__main__":
    main()
