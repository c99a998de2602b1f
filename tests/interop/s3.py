#!/usr/bin/env python3
"""Check henge-node against a real MinIO: loads, and the reason that each fault gives. MinIO is installed if absent."""

from __future__ import annotations

import hashlib
import hmac
import http.client
import json
import re
import secrets
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
import urllib.parse
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import conda
from reference import HOST, Segment, call, expect, option_parser, wait_for

SAMPLE = Path(__file__).resolve().parent.parent / "core/query/corpus/segments/edge-2024"
BUCKET, REGION = "deep", "eu-west-1"
FOLDER = "druid/edge/2024-01-01T00:00:00.000+01:00_2025 ü/0"
ZIP_KEY = f"{FOLDER}/index.zip"
USER, SECRET = "henge-test", secrets.token_urlsafe(18) + "/+:"


@contextmanager
def process(command: list[str | Path], environment: dict[str, str], log: Path) -> Iterator[None]:
    """The program sees no variable but those given, so it finds no credentials of the user's."""
    with log.open("ab") as output, subprocess.Popen(command, env=environment, stdout=output, stderr=output) as child:
        try:
            yield
        finally:
            child.kill()


def ask_minio(port: int, method: str, path: str, body: bytes = b"", service: str = "s3") -> str:
    """Raises HTTPException unless it succeeds."""
    stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
    scope = [stamp[:8], REGION, service, "aws4_request"]
    path, digest = urllib.parse.quote(path), hashlib.sha256(body).hexdigest()
    headers = {"host": f"{HOST}:{port}", "x-amz-content-sha256": digest, "x-amz-date": stamp}
    names = ";".join(headers)
    canonical = "\n".join([method, path, "", *(":".join(header) for header in headers.items()), "", names, digest])
    signed = "\n".join(["AWS4-HMAC-SHA256", stamp, "/".join(scope), hashlib.sha256(canonical.encode()).hexdigest()])
    key = f"AWS4{SECRET}".encode()
    for part in [*scope, signed]:
        key = hmac.digest(key, part.encode(), "sha256")
    credential = "/".join([USER, *scope])
    headers["authorization"] = f"AWS4-HMAC-SHA256 Credential={credential}, SignedHeaders={names}, Signature={key.hex()}"
    headers["content-type"] = "application/x-www-form-urlencoded" if service == "sts" else "application/zip"
    connection = http.client.HTTPConnection(HOST, port, timeout=60)
    connection.request(method, path, body, headers)
    reply = connection.getresponse()
    text = reply.read().decode()
    if reply.status != 200:
        raise http.client.HTTPException(text)
    return text


@contextmanager
def minio(port: int, folder: Path) -> Iterator[None]:
    """With an empty bucket."""
    environment = {f"MINIO_{feature}": "off" for feature in ("UPDATE", "BROWSER", "CALLHOME_ENABLE")} | {
        "MINIO_ROOT_USER": USER,
        "MINIO_ROOT_PASSWORD": SECRET,
        "MINIO_SITE_REGION": REGION,
        "HOME": str(folder),
    }
    command: list[str | Path] = [conda.program("minio", "minio-server"), "server", "--quiet", "--address", f"{HOST}:{port}", folder / "minio"]
    with process(command, environment, folder / "minio.log"):
        wait_for("MinIO", lambda: ask_minio(port, "PUT", f"/{BUCKET}") == "", 60)
        yield


@contextmanager
def faulty_link(port: int, target: int, bytes_per_connection: int) -> Iterator[None]:
    """Relays to `target`, and cuts each connection after so many bytes of answers."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            left = bytes_per_connection
            with suppress(OSError), socket.create_connection((HOST, target)) as server:
                while left > 0:
                    is_answer = select.select([server, self.request], [], [])[0][0] is server
                    source, sink = (server, self.request) if is_answer else (self.request, server)
                    if not (piece := source.recv(min(left, 65536))):
                        return
                    sink.sendall(piece)
                    left -= len(piece) if is_answer else 0

    class Server(socketserver.ThreadingTCPServer):
        allow_reuse_address = daemon_threads = True

    with Server((HOST, port), Relay) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield
        finally:
            server.shutdown()


class Node:
    """Runs henge-node afresh for each case, with an empty cache."""

    def __init__(self, program: Path, port: int, store: int, folder: Path) -> None:
        self.program, self.address, self.folder = program, f"{HOST}:{port}", folder
        self.cache, self.log = folder / "cache", folder / "node.log"
        self.settings = {
            "druid.host": HOST,
            "druid.plaintextPort": str(port),
            "druid.segmentCache.locations": json.dumps([{"path": str(self.cache), "maxSize": "10g"}]),
            "druid.extensions.loadList": '["druid-s3-extensions"]',
            "druid.storage.type": "s3",
            "druid.s3.endpoint.url": f"http://{HOST}:{store}",
            "druid.s3.endpoint.signingRegion": REGION,
            "druid.s3.enablePathStyleAccess": "true",
            "druid.s3.accessKey": USER,
            "druid.s3.secretKey": '{"type": "environment", "variable": "DEEP_SECRET"}',
        }

    @contextmanager
    def running(self, settings: dict[str, str] | None = None, **variables: str) -> Iterator[None]:
        shutil.rmtree(self.cache, ignore_errors=True)
        file = self.folder / "runtime.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in (self.settings | (settings or {})).items()))
        environment = {"AWS_EC2_METADATA_DISABLED": "true", "HOME": str(self.folder), "DEEP_SECRET": SECRET}
        with process([self.program, file], environment | variables, self.log):
            wait_for("the node", lambda: call(self.address, "/druid/historical/v1/loadstatus")["cacheInitialized"], 30)
            yield

    def files(self) -> set[Path]:
        return set(self.cache.rglob("*"))

    def order(self, segment: Segment) -> str:
        """ "SUCCESS", or the reason for the failure."""
        path = "/druid-internal/v1/segments/changeRequests?timeout=50000"
        status = call(self.address, path, [{"action": "load", **segment}])[0]["status"]
        return str(status["failureCause"] or status["state"])

    def loads(self, what: str, segment: Segment) -> None:
        expect(what, self.order(segment), "SUCCESS")
        with zipfile.ZipFile(SAMPLE / "index.zip") as sample:
            folder = next(self.cache.rglob("version.bin")).parent
            stored = {file.name: file.read_bytes() for file in folder.iterdir()}
            expect("  its files are whole", stored == {name: sample.read(name) for name in sample.namelist()}, True)
        query = {"queryType": "timeBoundary", "dataSource": segment["dataSource"]}
        expect("  it answers", len(call(self.address, "/druid/v2/", query)), 1)

    def fails(self, what: str, segment: Segment, words: str) -> None:
        before = self.files()
        cause = self.order(segment)
        expect(f"{what}: {cause}", words in cause and SECRET not in cause, True)
        expect("  no files are left", self.files(), before)


def segment_at(key: str, bucket: str = BUCKET) -> Segment:
    descriptor: Segment = json.loads((SAMPLE / "segment.json").read_text())
    return descriptor | {"loadSpec": {"type": "s3_zip", "bucket": bucket, "key": key, "S3Schema": "s3n"}}


def session_variables(store: int) -> dict[str, str]:
    answer = ask_minio(store, "POST", "/", b"Action=AssumeRole&Version=2011-06-15", "sts")
    fields = dict(re.findall(r"<(\w+)>([^<]+)</", answer))
    return {
        "AWS_ACCESS_KEY_ID": fields["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": fields["SecretAccessKey"],
        "AWS_SESSION_TOKEN": fields["SessionToken"],
    }


def check(node: Node, store: int, link: int) -> None:
    archive = (SAMPLE / "index.zip").read_bytes()
    ask_minio(store, "PUT", f"/{BUCKET}/{ZIP_KEY}", archive)
    with zipfile.ZipFile(SAMPLE / "index.zip") as sample:
        for name in sample.namelist():
            ask_minio(store, "PUT", f"/{BUCKET}/{FOLDER}/index/{name}", sample.read(name))
    zipped, through_link = segment_at(ZIP_KEY), {"druid.s3.endpoint.url": f"http://{HOST}:{link}"}

    with node.running():
        node.fails("a missing object", segment_at(f"{FOLDER}/absent.zip"), "absent.zip does not exist")
        node.fails("a missing bucket", segment_at(ZIP_KEY, "absent"), 'The bucket "absent" does not exist')
        node.fails("another type", zipped | {"loadSpec": {"type": "google"}}, '"google"')
        node.loads("a zip", zipped)
    session = session_variables(store)
    with node.running({"druid.s3.accessKey": "", "druid.s3.secretKey": ""}, **session):
        node.loads("a folder, with a session token", segment_at(f"{FOLDER}/index/"))
    with node.running(DEEP_SECRET=SECRET + "x"):
        node.fails("a wrong secret", zipped, "the secret key is wrong")
    with node.running({"druid.s3.accessKey": "", "druid.s3.secretKey": ""}):
        node.fails("no credentials", zipped, "no credentials")
    with node.running({"druid.s3.endpoint.signingRegion": "us-west-2"}):
        node.fails("a wrong region", zipped, f"is in the region {REGION}")
    with faulty_link(link, store, len(archive) // 20), node.running(through_link):
        node.fails("a connection that is always cut", zipped, "was cut off at")
    with faulty_link(link, store, len(archive) * 2 // 5), node.running(through_link):
        node.loads("a download that is cut twice", zipped)
    log = node.log.read_text()
    expect("no secret is in the log", [secret for secret in (SECRET, *session.values()) if secret in log], [])


def main() -> None:
    options = option_parser(__doc__, 19300).parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped by a signal"))
    store, link, port = range(options.port, options.port + 3)
    with tempfile.TemporaryDirectory(prefix="henge-s3-") as folder, minio(store, Path(folder)):
        check(Node((options.build / "bin/henge-node").resolve(), port, store, Path(folder)), store, link)


if __name__ == "__main__":
    main()
