"""A real Dask scheduler with two worker processes, all on loopback.

Use it with `from cluster import cluster  # noqa: F401`.
"""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest

WORKERS = 2


@dataclass
class Cluster:
    address: str
    client: object
    folder: Path
    workers: list = field(default_factory=list)

    def fill(self):
        """Start workers until there are two."""
        while len(self.workers) < WORKERS:
            options = ["--no-nanny", "--no-dashboard", "--nthreads", "1", "--host", "127.0.0.1"]
            self.workers.append(
                subprocess.Popen(
                    [sys.executable, "-m", "distributed.cli.dask_worker", self.address, *options],
                    cwd=self.folder,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    stderr=subprocess.DEVNULL,
                )
            )
        self.client.wait_for_workers(WORKERS, timeout=120)

    def kill_worker(self):
        """End one worker at once, as a power cut would."""
        worker = self.workers.pop()
        worker.kill()
        worker.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    from distributed import Client, LocalCluster

    settings = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=0, **settings) as scheduler,
        Client(scheduler, set_as_default=False) as client,
    ):
        running = Cluster(scheduler.scheduler_address, client, tmp_path_factory.mktemp("cluster"))
        try:
            running.fill()
            yield running
        finally:
            while running.workers:
                running.kill_worker()
