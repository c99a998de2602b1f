#!/usr/bin/env python3
"""Check henge-node as a member of real clusters, beside a Java Historical: Druid 33, and 28 with ZooKeeper queues."""

from __future__ import annotations

import os
import signal
import socket
import sys
import time
import urllib.error
from typing import Any

import shop
from reference import HOST, QUICK_SETTINGS, Druid, Segment, call, expect, load, option_parser, running, wait_for
from relay import Relay

HENGE, JAVA, STRAY = "historical0", "historical1", "historical2"
ONE_COPY = load({"_default_tier": 1})
DROP_DELAY = 6
POLL_PATIENCE = 4
START_DELAY = 30


def ids(segments: list[Segment]) -> set[str]:
    return {segment["identifier"] for segment in segments}


class Cluster:
    """Henge takes two relays to the one ZooKeeper for an ensemble. The stray is a Henge that Druid cannot call."""

    def __init__(self, druid: Druid) -> None:
        self.druid = druid
        self.relays = [Relay(druid.options.port + offset, druid.zookeeper) for offset in (18, 19)]
        self.stray = druid.address(STRAY).replace(HOST, "localhost")
        self.answers: dict[str, Any] = {}
        self.hosts = druid.folder / "hosts"
        self.lead_localhost_to("127.0.0.2")
        os.environ["JDK_JAVA_OPTIONS"] = f"-Djdk.net.hosts.file={self.hosts} -Dsun.net.inetaddr.ttl=0"

    def lead_localhost_to(self, address: str) -> None:
        """For Java alone."""
        self.hosts.write_text(f"{address} localhost\n{HOST} {socket.gethostname()}\n")

    def log(self, name: str) -> str:
        return (self.druid.folder / name / "log").read_text()

    def signal(self, name: str, number: int) -> None:
        os.kill(int((self.druid.folder / name / "pid").read_text()), number)

    def session_of(self, server: str) -> str:
        """The session that holds a server's discovery record; empty if none does."""
        with socket.create_connection((HOST, self.druid.options.port), timeout=10) as link, link.makefile() as reply:
            link.sendall(b"dump")
            lines = reply.read().splitlines()
        session = ""
        for line in lines:
            if line.startswith("0x"):
                session = line
            elif line.endswith(f"/HISTORICAL/{server}"):
                return session
        return ""

    def inventory(self, name: str) -> set[str]:
        """What the Coordinator takes a server to hold."""
        return set(self.druid.ask(f"servers/{self.druid.address(name)}/segments"))

    def await_inventory(self, name: str, segments: set[str]) -> None:
        wait_for(f"the segments of {name}", lambda: self.inventory(name) == self.druid.served_by(name) == segments)

    def routes(self, table: str) -> list[list[str]]:
        """For each segment, the servers that the Broker would ask."""
        found = call(self.druid.broker, f"/druid/v2/datasources/{table}/candidates?intervals=2024/2025")
        return [[server["name"] for server in route["locations"]] for route in found]

    def await_routes(self, table: str, name: str) -> None:
        wanted = [[self.druid.address(name)]] * shop.NUM_DAYS * shop.NUM_SHARDS
        wait_for(f"the Broker to find {table} on {name} alone", lambda: self.routes(table) == wanted)

    def count(self, table: str) -> Any:
        return shop.sql(self.druid.broker, f"SELECT COUNT(*) FROM {table}")[-1][0]

    def ask_all(self, table: str) -> dict[str, Any]:
        # The Broker learns of a table late, and its first calls to a restarted server can meet dead connections.
        wait_for(f"SQL on {table}", lambda: all(self.count(table) for _ in range(5)), 90)
        answers = {}
        for query in shop.QUERIES:
            try:
                answers[query] = shop.sql(self.druid.broker, query.format(table))
            except urllib.error.HTTPError as error:
                sys.exit(f"FAILED: {query}\n  {error.read().decode()}")
        return answers

    def expect_answers(self, when: str, table: str = "shop") -> None:
        differing = {query: rows for query, rows in self.ask_all(table).items() if rows != self.answers[query]}
        expect(f"SQL answers are Java's {when}", differing, {query: self.answers[query] for query in differing})


def start(cluster: Cluster) -> None:
    druid = cluster.druid
    node = (druid.options.build / "bin/henge-node").resolve()
    settings = [
        *QUICK_SETTINGS,
        "coordinator:druid.coordinator.loadqueuepeon.http.repeatDelay=PT2S",
        f"coordinator:druid.coordinator.startDelay=PT{START_DELAY if druid.release == '33' else 1}S",
        f"{HENGE}:druid.zk.service.host={','.join(relay.address for relay in cluster.relays)}",
        f"{HENGE}:druid.zk.service.sessionTimeoutMs=10000",
        f"{HENGE}:druid.segmentCache.dropSegmentDelayMillis={DROP_DELAY * 1000}",
        f"{HENGE}:druid.segmentCache.numLoadingThreads=1",
        f"{STRAY}:druid.host=localhost",
        f"{STRAY}:druid.server.tier=stray",
        f"{STRAY}:druid.serverview.type=http",
        f"{STRAY}:henge.cluster.pollPatience=PT{POLL_PATIENCE}S",
        f"{STRAY}:henge.cluster.rejoinDelay=PT15S",
    ]
    druid.start("zookeeper", STRAY, JAVA, f"--exec={HENGE}={node}", f"--exec={STRAY}={node}", settings=settings)


def ingest(druid: Druid) -> None:
    for table in ("shop", "late"):
        druid.set_rules(table, ONE_COPY if table == "shop" else load({"_default_tier": 0}))
        expect(f"{table} is ingested", druid.run_task(shop.ingestion(table)), "SUCCESS")
    druid.set_rules("everywhere", {"type": "broadcastForever"})
    druid.ingest("everywhere", ["2024-01-01"])
    druid.set_rules("erased", ONE_COPY)
    druid.ingest("erased", ["2024-01-01", "2024-01-02"])
    druid.ingest("erased", ["2024-01-01"], rows=10, erases="2024-01-01/2024-01-03")
    druid.control("down", "indexer")


def check_withdrawal(cluster: Cluster) -> None:
    """Also starts the Coordinator and the Indexer."""
    druid = cluster.druid
    session = wait_for("the stray to join", lambda: cluster.session_of(cluster.stray))

    def expect_to_stay(reason: str) -> None:
        time.sleep(POLL_PATIENCE + 2)
        expect(f"{reason} is no reason to withdraw", cluster.session_of(cluster.stray), session)

    expect_to_stay("having no Coordinator")
    # A Coordinator that starts would wait for it for four minutes, before it leads.
    cluster.signal(STRAY, signal.SIGTERM)
    wait_for("the stray to leave before its session would expire", lambda: not cluster.session_of(cluster.stray), 5)
    druid.start("coordinator", "indexer")
    druid.start(STRAY)
    session = wait_for("the stray to join", lambda: cluster.session_of(cluster.stray))
    if druid.release == "28":
        druid.await_runs()
        return expect_to_stay("ZooKeeper inventory")
    view, failures = "/druid-internal/v1/httpServerInventoryView", "consecutiveFailedAttemptCount"
    wait_for("a failed sync", lambda: call(druid.coordinator, view).get(cluster.stray, {}).get(failures))
    expect_to_stay("the start delay")
    wait_for("the withdrawal", lambda: "withdrawn" in cluster.log(STRAY))
    expect("a node that the Coordinator cannot call withdraws", cluster.session_of(cluster.stray), "")
    expect("it says why", f"cannot reach this node at {cluster.stray}: it reports" in cluster.log(STRAY), True)
    early = ids(druid.ingest("early", ["2024-01-01"]))
    cluster.await_inventory(JAVA, early)
    print("ok: assignment to the others goes on")
    druid.set_rules("early", {"type": "dropForever"})

    cluster.lead_localhost_to(HOST)
    session = wait_for("the stray to come back", lambda: cluster.session_of(cluster.stray))
    expect_to_stay("a fault that has passed")


def check_assignment(cluster: Cluster, everything: set[str]) -> None:
    druid = cluster.druid
    broadcast = ids(druid.used("everywhere"))
    druid.start(HENGE)
    wait_for("the balancer", lambda: len(everything - druid.served_by(JAVA)) >= 10)
    druid.configure(pauseCoordination=True)
    wait_for("the queues to empty", lambda: not any(any(queue.values()) for queue in druid.ask("loadqueue").values()))
    holders = {server for route in cluster.routes("shop") for server in route}
    expect("the Coordinator balances between the two", holders, {druid.address(HENGE), druid.address(JAVA)})
    cluster.expect_answers("from the two together")

    druid.configure(pauseCoordination=False, decommissioningNodes=[druid.address(JAVA)])
    cluster.await_inventory(HENGE, everything)
    wait_for("Java to drain", lambda: druid.served_by(JAVA) <= broadcast)
    cluster.await_routes("shop", HENGE)
    cluster.expect_answers("from Henge alone")
    expect("a tombstone hides the rows below it", cluster.count("erased"), 10)
    wait_for("Java to drop its broadcast segment", lambda: not druid.served_by(JAVA))
    expect("a broadcast segment answers", cluster.count("everywhere"), 30)


def check_zookeeper_faults(cluster: Cluster, everything: set[str]) -> None:
    druid = cluster.druid
    name = druid.address(HENGE)
    session = cluster.session_of(name)

    def await_return(mark: int) -> None:
        def is_back() -> bool:
            return cluster.log(HENGE)[mark:].rpartition("Cluster: ")[2].startswith("member")

        wait_for("Henge to be a member again", is_back)

    # It is on one of the two at first, and so on the second once the first has been cut.
    mark = len(cluster.log(HENGE))
    for relay in cluster.relays:
        relay.cut()
        time.sleep(2)
        relay.restore()
    await_return(mark)
    expect("the session moves to another member of the ensemble", cluster.session_of(name), session)

    mark = len(cluster.log(HENGE))
    druid.control("down", "zookeeper")
    cluster.expect_answers("while ZooKeeper is down")
    druid.start("zookeeper")
    await_return(mark)
    expect("the session outlives a restart of ZooKeeper", cluster.session_of(name), session)
    cluster.await_routes("shop", HENGE)
    cluster.expect_answers("after a restart of ZooKeeper")

    for relay in cluster.relays:
        relay.cut()
    wait_for("the session to expire", lambda: not cluster.session_of(name) and not cluster.routes("shop"))
    for relay in cluster.relays:
        relay.restore()
    cluster.await_inventory(HENGE, everything)
    cluster.await_routes("shop", HENGE)
    cluster.expect_answers("after an expired session")


def check_kill(cluster: Cluster, everything: set[str]) -> None:
    druid = cluster.druid
    name, late = druid.address(HENGE), ids(druid.used("late"))
    session = cluster.session_of(name)
    feed = "/druid-internal/v1/segments?timeout=50000&counter="
    position = call(name, f"{feed}-1")["counter"]
    druid.set_rules("late", ONE_COPY)
    call(name, f"{feed}{position['counter']}&hash={position['hash']}")
    cluster.signal(HENGE, signal.SIGKILL)
    num_loaded = len(list((druid.folder / HENGE / "cache/info_dir").glob("late_*")))
    print(f"killed with {num_loaded} of {len(late)} segments loaded")
    druid.start(HENGE)
    wait_for("a new session", lambda: cluster.session_of(name) not in ("", session))
    cluster.await_inventory(HENGE, everything | late)
    cluster.await_routes("late", HENGE)
    cluster.expect_answers("for a table that only Henge has described, after kill -9 during its loads", "late")
    # Children that the killed session still had would now take their segments along.
    time.sleep(12)
    expect("nothing is lost when the killed session expires", cluster.inventory(HENGE), everything | late)
    cluster.expect_answers("after that")


def check_drop(cluster: Cluster) -> None:
    druid = cluster.druid
    segment = druid.used("late")[0]
    piece = {"itvl": segment["interval"], "ver": segment["version"], "part": segment["shardSpec"]["partitionNum"]}
    query = {"queryType": "scan", "dataSource": "late", "intervals": {"type": "segments", "segments": [piece]}}
    # By a rule, since marking needs the Overlord, which may not lead again after ZooKeeper's restart.
    druid.set_rules("late", load({}, "loadByInterval", interval=segment["interval"]), ONE_COPY)
    wait_for("the drop", lambda: segment["identifier"] not in druid.served_by(HENGE))
    expect("a dropped segment still answers", bool(call(druid.address(HENGE), "/druid/v2/", query)), True)
    wait_for("the Coordinator to know", lambda: segment["identifier"] not in cluster.inventory(HENGE))
    wait_for("the delay to end", lambda: not call(druid.address(HENGE), "/druid/v2/", query), 4 * DROP_DELAY)
    print("ok: it is gone after its delay")

    druid.configure(decommissioningNodes=[druid.address(HENGE)])
    cluster.await_routes("shop", JAVA)
    cluster.await_inventory(HENGE, set())
    cluster.expect_answers("once Henge has handed everything back")


def check(cluster: Cluster) -> None:
    druid = cluster.druid
    start(cluster)
    check_withdrawal(cluster)
    cluster.signal(STRAY, signal.SIGTERM)

    druid.start("broker")
    ingest(druid)
    live = [segment for table in ("shop", "everywhere", "erased") for segment in druid.used(table)]
    for segment in live:
        if segment["overshadowed"]:
            druid.mark(segment, "Unused")
    everything = ids([segment for segment in live if not segment["overshadowed"]])
    expect("one segment is a tombstone", sum(segment["shardSpec"]["type"] == "tombstone" for segment in live), 1)
    cluster.await_inventory(JAVA, everything)
    cluster.await_routes("shop", JAVA)
    cluster.answers = cluster.ask_all("shop")

    check_assignment(cluster, everything)
    check_zookeeper_faults(cluster, everything)
    check_kill(cluster, everything)
    check_drop(cluster)


def main() -> None:
    parser = option_parser(__doc__, 18900)
    parser.add_argument("--release", choices=("33", "28"), help="only this one")
    options = parser.parse_args()
    for release in [options.release] if options.release else ["33", "28"]:
        with running(options, release) as druid:
            cluster = Cluster(druid)
            try:
                check(cluster)
            finally:
                for relay in cluster.relays:
                    relay.cut()


if __name__ == "__main__":
    main()
