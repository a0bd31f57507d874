import socket
import subprocess
import sys
from itertools import islice

import pytest

from replay.api.checks import CheckOptions, judge_logs
from replay.checking import Checker

distributed = pytest.importorskip("distributed")

LOOPBACK = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
RULES = ["false-claim"]


def test_a_worker_killed_midway_loses_and_doubles_nothing(cli, orders):
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as cluster:
        address = cluster.scheduler_address
        start = [sys.executable, "-m", "dask", "worker", address, "--nthreads=1", "--no-nanny", "--no-dashboard"]
        start += [f"--{name.replace('_', '-')}={value}" for name, value in LOOPBACK.items()]
        workers = [subprocess.Popen([*start, f"--name=w{number}"], cwd="/") for number in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            results = judge_logs([orders], CheckOptions(select=RULES, cluster=address), Checker.check)
            early = list(islice(results, 30))
            busy = next(w.name for w in list(cluster.scheduler.workers.values()) if w.has_what or w.processing)
            workers[int(busy[1:])].kill()
            assert early + list(results) == list(judge_logs([orders], CheckOptions(select=RULES), Checker.check))
            assert len(cluster.scheduler.workers) == 1

            for command in ("check", "ingest"):
                there = cli(command, orders, "--format", "json", "--select", *RULES, "--cluster", address)
                assert there.stdout.count("call-failed") == 40
            assert len(cli("export").stdout.splitlines()) == 120
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_no_scheduler_is_a_clear_error(cli, orders, monkeypatch):
    monkeypatch.setattr("replay.parallel.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = cli("check", orders, "--cluster", f"127.0.0.1:{closed.getsockname()[1]}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no Dask scheduler answers" in result.stderr
