#!/usr/bin/env python3
"""Connects to real Druid through its Router alone, and through nginx with TLS, a client certificate and Basic auth."""

from __future__ import annotations

import getpass
import grp
import json
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import conda
from reference import HOST, QUICK_SETTINGS, RELEASES, Druid, expect, load, option_parser, running, wait_for

PASSWORD = "open sesame"
NGINX_SETTINGS = """
user {user}; daemon off; master_process off; pid nginx.pid; error_log error.log; events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server {{
    listen {host}:{port} ssl;
    ssl_certificate server.pem; ssl_certificate_key server.key; ssl_client_certificate ca.pem; ssl_verify_client on;
    auth_basic Druid; auth_basic_user_file users;
    location / {{ proxy_pass http://{router}; }}
  }}
}}
"""


class Console:
    """hengectl, with folders of its own."""

    def __init__(self, druid: Druid) -> None:
        self.program, self.folder = druid.options.build / "bin/hengectl", druid.folder / "henge"

    def run(self, *arguments: str | Path, password: str = PASSWORD, text: str = "") -> subprocess.CompletedProcess[str]:
        folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder))
        environment = os.environ | folders | {"HENGE_PASSWORD": password}
        command = [self.program, *arguments]
        return subprocess.run(
            command, check=False, capture_output=True, text=True, timeout=120, env=environment, input=text
        )

    def json(self, *arguments: str | Path, text: str = "") -> Any:
        result = self.run(*arguments, "--json", text=text)
        return json.loads(result.stdout) if result.stdout else result.stderr

    def expect_refusal(self, cause: str, *arguments: str | Path, password: str = PASSWORD) -> None:
        result = self.run("status", *arguments, password=password)
        expect(
            f"it says '{cause}'", (result.returncode, cause if cause in result.stderr else result.stderr), (2, cause)
        )
        expect("without the password", password in result.stderr, False)


def make_certificates(folder: Path) -> None:
    def make(name: str, subject: str, *more: str) -> None:
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-out", f"{name}.pem", "-subj", f"/CN={subject}", *more]
        subprocess.run(command, check=True, capture_output=True, cwd=folder)

    signed = ["-CA", "ca.pem", "-CAkey", "ca.key"]
    make("ca", "Test authority")
    make("server", "druid.invalid", *signed, "-addext", "subjectAltName=DNS:druid.invalid")
    make("client", "operator", *signed)
    make("stranger", "stranger")


@contextmanager
def nginx(folder: Path, port: int, router: str) -> Iterator[None]:
    folder.mkdir()
    make_certificates(folder)
    (folder / "users").write_text(f"operator:{{PLAIN}}{PASSWORD}\n")
    # Its default group need not exist.
    user = f"{getpass.getuser()} {grp.getgrgid(os.getgid()).gr_name}"
    (folder / "nginx.conf").write_text(NGINX_SETTINGS.format(user=user, host=HOST, port=port, router=router))
    program = conda.program("nginx", "nginx")
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as server:
        try:
            wait_for("nginx", lambda: socket.create_connection((HOST, port)), 30).close()
            yield
        finally:
            server.terminate()


def check_console(druid: Druid, console: Console, name: str, *address: str) -> None:
    """Whatever the way in, it shows what ZooKeeper and the Historical do, and it can query and act."""
    print(f"-- {name}", flush=True)

    def servers(*way: str) -> list[object]:
        return [{**each, "unreachable": None} for each in console.json("servers", *way)]

    direct = ("--zk", druid.zookeeper)
    expect("the servers and leaders", servers(*address), servers(*direct))
    expect("the segments", console.json("segments", *address), console.json("segments", *direct))
    expect("the queues can be read", console.run("queues", *address).returncode, 0)
    # Behind a Router the Broker's own settings are unknown, which is status 2; a problem would be 1.
    for words in (["doctor"], ["explain", "shop", "2024-01-01"]):
        verdict = console.run(*words, *address)
        expect(f"{words[0]} finds no problem", (bool(verdict.stdout), verdict.returncode in (0, 2)), (True, True))
    count = {"type": "count", "name": "rows"}
    query = {"queryType": "timeseries", "dataSource": "shop", "intervals": ["2024/2025"], "granularity": "all"}
    answer = console.json("query", "-", *address, text=json.dumps(query | {"aggregations": [count]}))
    expect("a query is answered", answer[0]["result"], {"rows": 60})
    for command, is_paused in (("pause", True), ("resume", False)):
        outcome = console.run(command, "--yes", *address)
        expect(command, (outcome.returncode, druid.ask("config")["pauseCoordination"]), (0, is_paused))


def check_router(druid: Druid, console: Console, closed: str) -> None:
    router = druid.address("router")
    alone = ["--url", f"http://{router}", "--map", f"{router}={router},*={closed}"]
    check_console(druid, console, "the Router alone", *alone)
    gaps = [each["part"] for each in console.json("test-connection", *alone) if each["reach"] != "reached"]
    expect("a test names the gaps", gaps, ["Historicals", "ZooKeeper"])
    check_console(druid, console, "the Coordinator", "--url", f"http://{druid.coordinator}")
    console.expect_refusal("neither a Coordinator nor a Router", "--url", f"http://{druid.broker}")


def check_tls(druid: Druid, console: Console, closed: str) -> None:
    folder, port = druid.folder / "nginx", druid.options.port + 18
    mapping = ["--map", f"*.invalid={HOST}:{port},*={closed}"]
    gate = ["--url", "https://druid.invalid", *mapping]
    trust, login = ["--ca-file", f"{folder}/ca.pem"], ["--user", "operator"]

    def certificate(name: str) -> list[str]:
        return ["--cert-file", f"{folder}/{name}.pem", "--key-file", f"{folder}/{name}.key"]

    with nginx(folder, port, druid.address("router")):
        console.run("profiles", "--save", "secured", *gate, *trust, *login, *certificate("client"))
        check_console(druid, console, "a profile, through nginx", "--profile", "secured")
        console.expect_refusal("the password or the user is wrong", "--profile", "secured", password="open barley")
        console.expect_refusal("its certificate is not trusted", *gate, *login, *certificate("client"))
        console.expect_refusal("the name differs", "--url", "https://other.invalid", *mapping, *trust)
        console.expect_refusal("wants credentials", *gate, *trust, *certificate("client"))
        console.expect_refusal("wants a client certificate", *gate, *trust, *login)
        console.expect_refusal("rejects the client certificate", *gate, *trust, *login, *certificate("stranger"))
        console.expect_refusal("cannot be used", *gate, *trust, *login, *certificate("missing"))
    stored = [file for file in console.folder.rglob("*") if file.is_file()]
    expect("no file holds the password", [file for file in stored if PASSWORD.encode() in file.read_bytes()], [])


def main() -> None:
    parser = option_parser(__doc__, 20000)
    parser.add_argument("--release", choices=RELEASES, default="33")
    options = parser.parse_args()
    with running(options, options.release) as druid:
        druid.start("zookeeper", "coordinator", "broker", "indexer", "historical0", "router", settings=QUICK_SETTINGS)
        druid.set_rules("_default", load({"_default_tier": 1}))
        segments = druid.ingest("shop", ["2024-01-01", "2024-01-02"])
        wait_for("the Broker's routes", lambda: all(map(druid.is_routed, segments)))
        druid.await_runs()
        console, closed = Console(druid), f"{HOST}:{options.port + 19}"
        check_router(druid, console, closed)
        check_tls(druid, console, closed)


if __name__ == "__main__":
    main()
