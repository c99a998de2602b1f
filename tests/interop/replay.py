#!/usr/bin/env python3
"""Record a real Historical's death and recovery, and check that a replay explains each moment as it was explained."""

from __future__ import annotations

import json
import re
import shutil
import signal
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reference import Druid, expect, load, option_parser, running, wait_for

# For the recorder to ask about a new state of the cluster.
SETTLING_SECONDS = 8
DAYS = ["2024-01-01", "2024-01-02", "2024-01-03"]


def comparable(output: str) -> Any:
    """Without the offers' commands, which name their source, and without ages, which tick between two commands."""
    text = re.sub(r"\b\d+(\.\d+)? (ms|s|min)\b", "AGE", output)
    return json.loads(text, object_hook=lambda members: {key: members[key] for key in members if key != "command"})


def check(druid: Druid, keep: Path | None) -> None:
    druid.start("zookeeper", "coordinator", "broker", "indexer", "historical0")
    druid.set_rules("sales", load({"_default_tier": 1}))
    segments = druid.ingest("sales", DAYS)
    druid.remove("indexer")
    questions = [["explain", segments[1]["identifier"]], ["explain", "sales", f"{DAYS[0]} to {DAYS[-1]}"], ["doctor"]]
    hengectl = druid.options.build / "bin/hengectl"
    recording = druid.folder / "outage.henge"
    seen: list[tuple[str, str, list[str], subprocess.CompletedProcess[str]]] = []

    def look(phase: str, exit_code: int) -> None:
        wait_for(phase, lambda: all(druid.is_routed(each) == (exit_code == 0) for each in segments))
        druid.await_runs()
        time.sleep(SETTLING_SECONDS)
        for question in questions:
            live = druid.hengectl(*question, "--json")
            seen.append((phase, datetime.now(UTC).isoformat(timespec="milliseconds"), question, live))
            if question[0] == "explain":
                expect(f"{phase}: the exit code of a live explanation", live.returncode, exit_code)

    with subprocess.Popen([hengectl, "record", recording, "--zk", druid.zookeeper]) as recorder:
        try:
            look("before", 0)
            druid.remove("historical0")
            look("dead", 1)
            druid.start("historical0")
            look("recovered", 0)
        finally:
            recorder.send_signal(signal.SIGINT)
    expect("the recorder's exit code", recorder.returncode, 0)
    if keep:
        shutil.copy(recording, keep)
    druid.control("down")

    for phase, moment, question, live in seen:
        command = [hengectl, *question, "--json", "--recording", recording, "--at", moment]
        replayed = subprocess.run(command, check=False, capture_output=True, text=True, timeout=60)
        expect(
            f"{phase}: {' '.join(question)[:40]}",
            (replayed.returncode, comparable(replayed.stdout)),
            (live.returncode, comparable(live.stdout)),
        )


def main() -> None:
    parser = option_parser(__doc__, 18100)
    parser.add_argument("--keep", type=Path, help="copy the recording here")
    options = parser.parse_args()
    with running(options, "33") as druid:
        check(druid, options.keep)


if __name__ == "__main__":
    main()
