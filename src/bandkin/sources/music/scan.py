"""Analysing whichever files the cache does not know yet."""

import stat
from collections.abc import Container, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from bandkin import progress
from bandkin.audio.settings import Settings
from bandkin.errors import InputError
from bandkin.sources.music.cache import FileFacts, SavedAnalysis, ScanCache
from bandkin.sources.music.tags import read_tags
from bandkin.workers import Crash, run_tasks

# Stands for the result of `examine` when it has killed its worker.
CRASHED = FileFacts(problem="crashes the decoder"), None


@dataclass
class Scan:
    # Both in the order in which the files were given.
    usable: dict[Path, FileFacts] = field(default_factory=dict)
    problems: dict[Path, str] = field(default_factory=dict)
    # How many sounds had not been analysed before.
    analysed: int = 0


def examine(
    path: Path, settings: Settings, analysed: Container[str]
) -> tuple[FileFacts, SavedAnalysis | None] | OSError:
    """A worker's task: a file's facts, and its analysis unless its sound has had one."""
    from bandkin.audio.analysis import analyse
    from bandkin.audio.decode import UnusableAudio, open_recording

    facts = None
    try:
        with open_recording(path) as recording:
            tags = read_tags(path, recording.metadata)
            facts = FileFacts(recording.digest, recording.seconds, tags)
            if recording.digest in analysed:
                return facts, None
            result = analyse(recording, settings)
        return facts, SavedAnalysis(result.numbers.tobytes(), result.values.tobytes())
    except UnusableAudio as reason:
        if facts is None:
            return FileFacts(problem=str(reason)), None
        return facts, SavedAnalysis(problem=str(reason))
    except OSError as error:
        return error


def _stamp(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "not a file")
    # Taggers can keep a file's size and modification time, but not its time of change.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _unreadable(error: OSError) -> FileFacts:
    return FileFacts(problem=f"cannot be read: {(error.strerror or str(error)).lower()}")


def scan(
    paths: Sequence[Path], cache: ScanCache, settings: Settings, scheduler: str | None
) -> Scan:
    """Bring the cache up to date with these files."""
    outcomes = cache.outcomes()
    before = frozenset(outcomes)
    found: dict[Path, FileFacts] = {}
    stamps: dict[Path, str] = {}
    for path in paths:
        try:
            stamp = _stamp(path)
        except OSError as error:
            found[path] = _unreadable(error)
            continue
        facts = cache.file(path, stamp)
        if facts and (facts.problem or facts.digest in outcomes):
            found[path] = facts
        else:
            stamps[path] = stamp

    if stamps:
        results = run_tasks(examine, stamps, shared=(settings, before), scheduler=scheduler)
        with progress.task("Analysing music", len(stamps)) as advance, closing(results):
            for path, result in results:
                advance(1)
                if isinstance(result, OSError):
                    # Not remembered: a drive may come back, and permissions may be mended.
                    found[path] = _unreadable(result)
                    if scheduler and isinstance(result, FileNotFoundError) and path.exists():
                        raise InputError(
                            f"The workers of {scheduler} cannot see {path}. "
                            "Mount the music at the same path on every machine."
                        )
                    continue
                found[path], analysis = CRASHED if isinstance(result, Crash) else result
                cache.save(path, stamps[path], found[path], analysis)
                if analysis:
                    outcomes[found[path].digest] = analysis.problem

    done = Scan(analysed=sum(not outcomes[digest] for digest in outcomes.keys() - before))
    for path in paths:
        if problem := found[path].problem or outcomes[found[path].digest]:
            done.problems[path] = problem
        else:
            done.usable[path] = found[path]
    return done
