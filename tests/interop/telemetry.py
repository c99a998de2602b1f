#!/usr/bin/env python3
"""Check that henge-node's request log, metrics and alerts have the shapes of a real Druid 33 Historical's."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from reference import Druid, call, expect, option_parser, running, wait_for

Event = dict[str, Any]

SAMPLE = Path(__file__).resolve().parent.parent / "core/query/corpus/segments/edge-2024"
JAVA, HENGE = "historical0", "historical1"
MONITORS = ["HistoricalMetricsMonitor", "QueryCountStatsMonitor", "ServiceStatusMonitor"]
TOTALS = [{"type": "count", "name": "n"}, {"type": "longSum", "name": "sum", "fieldName": "lng"}]
QUERIES: list[dict[str, Any]] = [
    {"queryType": "timeseries", "aggregations": TOTALS, "filter": {"type": "null", "column": "cat"}},
    {"queryType": "topN", "aggregations": TOTALS, "dimension": "cat", "metric": "n", "threshold": 3},
    {"queryType": "groupBy", "aggregations": TOTALS, "dimensions": ["cat", "str"]},
    {"queryType": "scan", "columns": ["cat"], "limit": 1},
]
# Equal in kind, and not in value. Druid adds its own keys to the context as a query runs.
VARYING = {"timestamp", "host", "version", "value", "context"}
# They describe steps that Henge does not have.
JAVA_ONLY_DIMENSIONS = {"status", "vectorized"}
JAVA_ONLY_METRICS = ("jetty/", "mergeBuffer/", "segment/bootstrap/", "segment/scan/", "zk/")


def settings_for(name: str, druid: Druid) -> list[str]:
    loggers = [{"type": "file", "dir": str(druid.folder / name / "requests")}, {"type": "emitter", "feed": "requests"}]
    settings = {
        "druid.emitter": "logging",
        "druid.monitoring.emissionPeriod": "PT1S",
        "druid.monitoring.monitors": json.dumps([f"org.apache.druid.server.metrics.{each}" for each in MONITORS]),
        "druid.request.logging.type": "composing",
        "druid.request.logging.loggerProviders": json.dumps(loggers),
    }
    return [f"{name}:{key}={value}" for key, value in settings.items()]


def exercise(druid: Druid, name: str) -> None:
    segment = json.loads((SAMPLE / "segment.json").read_text())
    druid.order(name, "load", segment | {"loadSpec": {"type": "local", "path": str(SAMPLE / "index.zip")}})
    druid.order(name, "load", segment | {"version": "absent", "loadSpec": {"type": "local", "path": "absent.zip"}})
    base = {"dataSource": "edge", "intervals": ["2024/2025"], "granularity": "all"}
    for query in QUERIES:
        call(druid.address(name), "/druid/v2/", base | query | {"context": {"queryId": query["queryType"]}})


def shape_of(event: Event) -> Event:
    members = {key: value for key, value in event.items() if key not in JAVA_ONLY_DIMENSIONS}
    return {key: type(value).__name__ if key in VARYING else value for key, value in sorted(members.items())}


def kinds_in(members: Event) -> Event:
    return {key: type(value).__name__ for key, value in members.items()}


def outputs_of(druid: Druid, name: str) -> dict[str, Any]:
    def own(**members: object) -> list[Event]:
        log = (druid.folder / name / "log").read_text()
        events = map(json.loads, re.findall(r" INFO LoggingEmitter (\{.*\})\n", log))
        return [event for event in events if members.items() <= event.items()]

    wait_for(f"the events of {name}", lambda: own(metric="segment/count") and own(metric="query/time", id="scan"), 60)
    wait_for(f"the query counts of {name}", lambda: own(metric="query/count"), 60)
    outputs: dict[str, Any] = {
        f"{event['metric']} {event.get('id', '')}": shape_of(event)
        for event in own(feed="metrics")
        if not event["metric"].startswith(JAVA_ONLY_METRICS)
    }
    outputs["an alert"] = kinds_in(own(feed="alerts", description="Failed to load segment")[0])
    outputs["a request event"] = kinds_in(own(feed="requests")[0])
    for line in next((druid.folder / name / "requests").glob("????-??-??.log")).read_text().splitlines():
        _, address, stats, text = line.split("\t")
        query = json.loads(text)
        parts = [query[member] for member in ("dataSource", "intervals", "context")]
        outputs[f"the line of {query['queryType']}"] = [address, kinds_in(json.loads(stats)), *parts]
    return outputs


def main() -> None:
    options = option_parser(__doc__, 19320).parse_args()
    node = (options.build / "bin/henge-node").resolve()
    with running(options, "33") as druid:
        settings = settings_for(JAVA, druid) + settings_for(HENGE, druid)
        druid.start("zookeeper", JAVA, HENGE, "--exec", f"{HENGE}={node}", settings=settings)
        for name in (JAVA, HENGE):
            exercise(druid, name)
        java, henge = (outputs_of(druid, name) for name in (JAVA, HENGE))
        differing = sorted(key for key in java.keys() | henge.keys() if java.get(key) != henge.get(key))
        for key in differing:
            print(f"{key}\n  Druid {java.get(key)}\n  Henge {henge.get(key)}")
        expect(f"{len(java)} kinds of output are as Druid's", differing, [])


if __name__ == "__main__":
    main()
