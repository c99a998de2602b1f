"""A small synthetic table, and SQL about it that plans without expressions or sketches."""

from __future__ import annotations

import json
import random
from typing import Any

from reference import call

NUM_DAYS = 30
NUM_SHARDS = 2
QUERIES = [
    "SELECT COUNT(*) FROM {}",
    "SELECT COUNT(coupon), SUM(items), MIN(price), MAX(price), AVG(items), SUM(discount) FROM {}",
    "SELECT MIN(__time), MAX(__time) FROM {}",
    "SELECT SUM(items) FILTER (WHERE city = 'Oslo'), COUNT(*) FILTER (WHERE discount IS NULL) FROM {}",
    "SELECT COUNT(*), SUM(items) FROM {} WHERE city = 'Atlantis'",
    "SELECT COUNT(*) FROM {} WHERE city IN ('Lima', 'Zürich') AND NOT coupon = 'SPRING'",
    "SELECT COUNT(*) FROM {} WHERE city LIKE '%u%' OR price BETWEEN 10 AND 20.5",
    "SELECT COUNT(*) FROM {} WHERE __time >= '2024-01-03 07:00:00' AND __time < '2024-01-09 13:30:00'",
    "SELECT FLOOR(__time TO DAY), COUNT(*), SUM(price) FROM {} GROUP BY 1",
    "SELECT TIME_FLOOR(__time, 'P1W'), MAX(items) FROM {} GROUP BY 1 ORDER BY 1 DESC",
    "SELECT TIME_FLOOR(__time, 'P1D', NULL, 'Asia/Kolkata'), COUNT(*) FROM {} GROUP BY 1",
    "SELECT FLOOR(__time TO DAY), city, SUM(items) FROM {} GROUP BY 1, 2",
    "SELECT city, SUM(price) FROM {} GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
    "SELECT city, COUNT(*) FROM {} GROUP BY 1 ORDER BY 1 DESC LIMIT 4",
    "SELECT DISTINCT coupon FROM {}",
    "SELECT tags, COUNT(*) FROM {} GROUP BY 1",
    "SELECT tags, COUNT(*) FROM {} WHERE tags = 'gift' GROUP BY 1",
    "SELECT items, discount, COUNT(*) FROM {} GROUP BY 1, 2",
    "SELECT city, coupon, AVG(price) FROM {} GROUP BY 1, 2 HAVING COUNT(*) > 100 ORDER BY 3 DESC",
    "SELECT city, coupon, SUM(items) FROM {} GROUP BY 1, 2 ORDER BY 2 DESC, 1 LIMIT 7 OFFSET 2",
    "SELECT city, coupon, COUNT(*) FROM {} GROUP BY ROLLUP (city, coupon)",
    "SELECT COUNT(*), MAX(n) FROM (SELECT city, items, COUNT(*) AS n FROM {} GROUP BY 1, 2)",
    "SELECT * FROM {} ORDER BY __time LIMIT 150",
    "SELECT __time, city, price FROM {} WHERE items > 7 ORDER BY __time DESC LIMIT 20 OFFSET 5",
]


def rows() -> str:
    """No two share a time, and prices are quarters, so neither order nor sums depend on who holds what."""
    chance = random.Random(5)
    return "\n".join(
        json.dumps(
            {
                "time": f"2024-01-{day + 1:02}T{minute // 60:02}:{minute % 60:02}:00Z",
                "city": chance.choice(["Lima", "Oslo", "Pune", "Zürich", "東京", "", None]),
                "coupon": chance.choice(["SPRING", "WELCOME", None]),
                "tags": chance.sample(["gift", "sale", "bulk"], chance.randrange(3)),
                "items": chance.randrange(1, 10),
                "price": chance.randrange(4, 400) / 4,
                "discount": chance.choice([None, 5, 10]),
            }
        )
        for day in range(NUM_DAYS)
        for minute in range(0, 24 * 60, 15)
    )


def ingestion(table: str) -> dict[str, Any]:
    numbers = {"items": "long", "price": "double", "discount": "long"}
    dimensions = ["city", "coupon", "tags", *({"name": name, "type": kind} for name, kind in numbers.items())]
    schema = {
        "dataSource": table,
        "timestampSpec": {"column": "time"},
        "dimensionsSpec": {"dimensions": dimensions},
        "granularitySpec": {"segmentGranularity": "DAY", "rollup": False},
    }
    source = {"type": "index", "inputSource": {"type": "inline", "data": rows()}, "inputFormat": {"type": "json"}}
    partitions = {"type": "hashed", "numShards": NUM_SHARDS}
    tuning = {"type": "index", "forceGuaranteedRollup": True, "partitionsSpec": partitions}
    return {"type": "index", "spec": {"dataSchema": schema, "ioConfig": source, "tuningConfig": tuning}}


def sql(broker: str, query: str) -> Any:
    """The rows, after a header of names and types."""
    return call(broker, "/druid/v2/sql", {"query": query, "resultFormat": "array", "header": True, "typesHeader": True})
