"""Record all that Henge sends to a real cluster while it is read-only. actions.py runs this.

Each process gets a proxy on its own port of another loopback address. The proxies swap the two addresses in all that
passes, so Henge never learns a way around them.
"""

from __future__ import annotations

import http.client
import json
import os
import re
import socket
import socketserver
import struct
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from io import BufferedIOBase

from reference import API, HOST, Druid, expect

# As long as HOST, so that swapping them changes no length.
FRONT = "127.0.0.2"
# exists, getData, getChildren, ping, getChildren2, setWatches, closeSession
ZOOKEEPER_READS = {3, 4, 8, 11, 12, 101, -11}
ZOOKEEPER_CREATE = 1
# Queries, their cancellation, and the list of used segments, which Druid wants asked for by POST.
HTTP_READS = re.compile(
    rf"GET .*|POST /druid/v2/|DELETE /druid/v2/henge-\w+|POST {API}/metadata/datasources/[^/]+/segments\?full"
)
PAGES = ["overview", "servers", "segments", "queues", "caches", "latency", "query", "rules", "explain"]
PAGES += ["zookeeper", "events"]


def inward(data: bytes) -> bytes:
    return data.replace(FRONT.encode(), HOST.encode())


def outward(data: bytes) -> bytes:
    return data.replace(HOST.encode(), FRONT.encode())


class Proxy(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    request_queue_size = 64

    def __init__(self, port: int, handler: type[socketserver.BaseRequestHandler]) -> None:
        super().__init__((FRONT, port), handler)
        self.port = port
        self.requests: list[str] = []
        self.opcodes: list[int] = []


class HttpRelay(BaseHTTPRequestHandler):
    server: Proxy

    def parse_request(self) -> bool:
        """Relays here, so that it sees every method."""
        if super().parse_request():
            self.server.requests.append(f"{self.command} {self.path}")
            with suppress(OSError, http.client.HTTPException):
                self.relay()
        return False

    def relay(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {key: value for key, value in self.headers.items() if key not in ("Host", "Accept-Encoding")}
        upstream = http.client.HTTPConnection(HOST, self.server.port, timeout=60)
        upstream.request(self.command, inward(self.path.encode()).decode(), inward(body) or None, headers)
        reply = upstream.getresponse()
        answer = outward(reply.read())
        upstream.close()
        self.send_response_only(reply.status)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)


def frames(stream: BufferedIOBase) -> Iterator[bytes]:
    while len(head := stream.read(4)) == 4:
        yield head + stream.read(struct.unpack(">i", head)[0])


class ZooKeeperRelay(socketserver.StreamRequestHandler):
    server: Proxy

    def handle(self) -> None:
        with suppress(OSError), socket.create_connection((HOST, self.server.port)) as upstream:
            answers = upstream.makefile("rb")
            start = self.connection.recv(4, socket.MSG_PEEK | socket.MSG_WAITALL)
            if start.isalpha():
                self.server.requests.append(f"GET {start.decode()}" if start == b"srvr" else start.decode())
                upstream.sendall(self.rfile.read(4))
                self.wfile.write(answers.read())
                return
            threading.Thread(target=self.answer, args=[answers], daemon=True).start()
            for number, frame in enumerate(frames(self.rfile)):
                # The first opens the session, and has no opcode.
                if number > 0:
                    self.server.opcodes.append(struct.unpack(">i", frame[8:12])[0])
                upstream.sendall(inward(frame))
            upstream.shutdown(socket.SHUT_RDWR)

    def answer(self, answers: BufferedIOBase) -> None:
        with suppress(OSError, ValueError):
            for frame in frames(answers):
                self.wfile.write(outward(frame))


class Recorder:
    def __init__(self, druid: Druid, historicals: list[str], stack: ExitStack) -> None:
        self.druid = druid
        servers = [druid.zookeeper, druid.coordinator, druid.broker, *map(druid.address, historicals)]
        self.proxies = [
            Proxy(int(server.split(":")[1]), ZooKeeperRelay if server == druid.zookeeper else HttpRelay)
            for server in servers
        ]
        for proxy in self.proxies:
            threading.Thread(target=proxy.serve_forever, daemon=True).start()
            stack.enter_context(proxy)
            stack.callback(proxy.shutdown)
        self.zookeeper = druid.zookeeper.replace(HOST, FRONT)

    def run(self, program: str, *arguments: str, statuses: tuple[int, ...] = (0, 1)) -> str:
        command = [self.druid.options.build / "bin" / program, *arguments, "--zk", self.zookeeper]
        query = json.dumps({"queryType": "timeBoundary", "dataSource": "sales"})
        folder = str(self.druid.folder / "henge-data")
        environment = os.environ | {"XDG_DATA_HOME": folder, "XDG_CONFIG_HOME": folder}
        result = subprocess.run(
            command, input=query, capture_output=True, text=True, timeout=120, check=False, env=environment
        )
        if result.returncode not in statuses:
            sys.exit(f"FAILED: {program} {' '.join(arguments)} exited {result.returncode}: {result.stderr}")
        return result.stdout + result.stderr

    @contextmanager
    def expecting(self, what: str, writes: set[str]) -> Iterator[None]:
        for proxy in self.proxies:
            proxy.requests.clear()
            proxy.opcodes.clear()
        yield
        requests = [request for proxy in self.proxies for request in proxy.requests]
        opcodes = self.proxies[0].opcodes
        seen = {request.split("?")[0] for request in requests if not HTTP_READS.fullmatch(request)}
        seen |= {f"ZooKeeper {opcode}" for opcode in opcodes if opcode not in ZOOKEEPER_READS}
        expect(f"{what} ({len(requests)} HTTP and {len(opcodes)} ZooKeeper requests)", seen, writes)

    def create_znode(self) -> None:
        """An ephemeral one, outside Druid's tree."""
        connect = struct.pack(">iqiqi", 0, 0, 4000, 0, 16) + bytes(16)
        acl = struct.pack(">iii5si6s", 1, 31, 5, b"world", 6, b"anyone")
        create = struct.pack(">iii6si", 1, ZOOKEEPER_CREATE, 6, b"/proof", 0) + acl + struct.pack(">i", 1)
        with socket.create_connection((FRONT, self.proxies[0].port)) as client:
            answers = frames(client.makefile("rb"))
            for request in (connect, create):
                client.sendall(struct.pack(">i", len(request)) + request)
                next(answers)


def check_read_only(druid: Druid, historicals: list[str], used: str, unused: str, failing: str) -> None:
    """The three are segments' ids. The log must end with an action on this cluster."""
    with ExitStack() as stack:
        recorder = Recorder(druid, historicals, stack)
        servers = json.loads(recorder.run("hengectl", "servers", "--json"))
        expect("every address leads to a proxy", {server["url"].split(":")[1] for server in servers}, {f"//{FRONT}"})
        names = sorted(historicals, key=lambda name: used not in druid.served_by(name))
        holder, other = (druid.address(name).replace(HOST, FRONT) for name in names)

        with recorder.expecting("the proxies do see writes", {f"POST {API}/config", "ZooKeeper 1"}):
            recorder.run("hengectl", "pause", "--yes")
            recorder.create_znode()
        paused = str(json.loads(recorder.run("hengectl", "log", "--json"))[-1]["number"])
        with recorder.expecting("resume and undo without --yes", set()):
            for arguments in (["resume"], ["undo", paused]):
                recorder.run("hengectl", *arguments, statuses=(2,))
                recorder.run("hengectl", *arguments, "--yes", "--dry-run", statuses=(0,))
        recorder.run("hengectl", "resume", "--yes")
        druid.await_runs()

        rules = druid.folder / "drop.json"
        rules.write_text('[{"type": "dropForever"}]')
        reads = [
            ["test-connection"],
            *[[name] for name in ("status", "servers", "segments", "queues", "doctor", "rules", "log")],
            ["query", "-"],
            ["query", "-", "--replicas"],
            ["record", str(druid.folder / "read-only.henge"), "--for", "4s"],
            *[["explain", segment] for segment in (used, unused, failing)],
            ["explain", "sales", "2024-01"],
            ["preview", "--datasource", "sales", "--rules", str(rules)],
            ["preview", "--drain", holder],
        ]
        actions = [
            ["load", used, "--server", other],
            ["drop", used],
            ["mark-used", failing],
            ["mark-used", "--datasource", "sales", "--interval", "2023"],
            ["mark-unused", "--datasource", "sales", "--interval", "2024"],
            ["set-rules", "--datasource", "sales", str(rules)],
            ["drain", holder],
            ["drain", "--cancel", "retired:8083"],
            ["pause"],
        ]
        # These are about this machine's files, and refuse when it has none.
        local = [["cache"], ["profiles"], ["warm", used], ["evict", used], ["audit", "."], ["latency"]]
        listed = set(re.findall(r"^  ([a-z][a-z-]+)  ", recorder.run("hengectl", "--help"), re.MULTILINE))
        tried = {words[0] for words in reads + local + actions} | {"resume", "undo"}
        expect("every command is tried", tried, listed)
        with recorder.expecting("no command writes", set()):
            for arguments in reads:
                recorder.run("hengectl", *arguments)
            for arguments in local:
                recorder.run("hengectl", *arguments, statuses=(0, 1, 2))
            for arguments in actions:
                recorder.run("hengectl", *arguments, statuses=(0, 2))
                recorder.run("hengectl", *arguments, "--yes", "--dry-run", statuses=(0,))

        refusal = recorder.run("henge", "--page", "none", "--screenshot", "none.png", statuses=(2,))
        expect("every page is tried", set(re.findall(r"(\w+),", refusal.split("one of")[1])), set(PAGES))
        with recorder.expecting("no page writes", set()):
            picture = ["--screenshot", str(druid.folder / "page.png")]
            for page in PAGES:
                recorder.run("henge", "--page", page, *picture, statuses=(0,))
            recorder.run("henge", "--explain", failing, *picture, statuses=(0,))

        with recorder.expecting("a probe only repeats an order", {"POST /druid-internal/v1/segments/changeRequests"}):
            recorder.run("hengectl", "explain", "--probe", failing)
