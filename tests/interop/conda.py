"""Installs a server from conda-forge, into the user's cache. Unlike a Debian package, it starts no service."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path


def program(name: str, package: str) -> Path:
    prefix = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "henge" / name
    if not (prefix / "bin" / name).exists():
        if not shutil.which("micromamba"):
            sys.exit(f"FAILED: installing {package} needs micromamba")
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", package], check=True)
    return prefix / "bin" / name
