"""Kill imports and builds at random moments, and check what the catalogue holds afterwards."""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from big_catalog import write_tables
from harness import Figure, Setup, run, timed_command

from bandkin import Catalog

_KILLS = 100
_ARTISTS = 4_000


def _state(folder: Path) -> object:
    """All that is stored, and an answer that needs the index."""
    catalog = Catalog(folder)
    stored = [catalog.export(what).records() for what in ("artists", "tags", "links", "metrics")]
    return stored, catalog.export("tracks").records(), catalog.similar("Aa").records()


def figures(setup: Setup) -> Iterator[Figure]:
    work = setup.work / "durability"
    shutil.rmtree(work, ignore_errors=True)
    tables = write_tables(work / "tables", artists=_ARTISTS)
    (work / "first.csv").write_text("artist,genres\nAa,zeuhl\nBb,zeuhl\n")
    before, unbuilt, after, victim = (
        work / name for name in ("before", "unbuilt", "after", "victim")
    )
    Catalog(before).import_(work / "first.csv")
    states = {"before": _state(before)}
    shutil.copytree(before, unbuilt)
    import_seconds = timed_command(unbuilt, "import", *tables).seconds
    shutil.copytree(unbuilt, after)
    build_seconds = timed_command(after, "build").seconds
    states["after"] = _state(after)

    chance = random.Random(0)
    outcomes: Counter[str] = Counter()
    kills = max(2, round(_KILLS * setup.scale))
    while outcomes.total() < kills:
        start, arguments, seconds = chance.choice(
            [(before, ["import", *tables], import_seconds)] * 2
            + [(unbuilt, ["build"], build_seconds)]
        )
        shutil.rmtree(victim, ignore_errors=True)
        shutil.copytree(start, victim)
        command = [sys.executable, "-m", "bandkin", "--catalog", victim, *arguments]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as job:
            # Biased to the end, where the writing is.
            time.sleep(seconds * chance.random() ** 0.4)
            job.kill()
        if job.returncode:
            found = _state(victim)
            outcomes[next((name for name in states if states[name] == found), "neither")] += 1
    yield Figure(
        f"{kills} kills during import or build: the catalogue is as before / as after / neither",
        " / ".join(str(outcomes[name]) for name in ("before", "after", "neither")),
    )


if __name__ == "__main__":
    run(figures)
