import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from replay.service.app import create_app
from replay.service.settings import Settings


@pytest.fixture
def service():
    """Makes a client of an application in this process."""
    with ExitStack() as stack:

        def start(**settings):
            app = create_app(Settings(db=Path("s.db"), **settings))
            return stack.enter_context(TestClient(app, base_url="http://localhost:4318"))

        yield start


@pytest.fixture
def server(monkeypatch):
    """Starts `replay serve` on a free loopback port, and gives its process and URL."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("REPLAY_TOKEN", raising=False)
    with ExitStack() as stack:

        def start(*options):
            command = [sys.executable, "-m", "replay", "serve", "--port", "0", "--db", "s.db", *options]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            return process, re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]

        yield start
