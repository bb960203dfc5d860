"""An import: stage all deliveries, then store them in one transaction."""

import datetime
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from bandkin import progress
from bandkin.files import path_text
from bandkin.names.credits import Evidence, nobody
from bandkin.names.doubts import doubt_notes
from bandkin.results import counted
from bandkin.scratch import scratch
from bandkin.sources.imported import earlier_path
from bandkin.sources.options import Imported
from bandkin.sources.records import Delivery
from bandkin.store import database, entries, location, merging, staging
from bandkin.store.kinds.contract import Step
from bandkin.store.kinds.registry import KINDS
from bandkin.store.renaming import renamed_tables
from bandkin.store.resolving import Resolution, resolve
from bandkin.store.sql import ARTIST, TRACK, Connection, distinct, next_id, value
from bandkin.store.summary import ImportSummary, SourceCounts

_LISTED_IN_NOTES = 20


def store_deliveries(
    folder: Path, deliveries: Iterable[Delivery], well_known: Evidence = nobody
) -> ImportSummary:
    """`well_known` says whether a name is that of one artist, for splitting credits."""
    imported = imported_sources(folder)
    moves: list[tuple[str, str]] = []

    def is_unchanged(delivery: Delivery) -> bool:
        earlier = imported.get(delivery.source)
        is_same = earlier is not None and delivery.digest == (earlier.digest or "")
        return is_same and not delivery.afresh

    def recognised(delivery: Delivery) -> Delivery:
        delivery.source = path_text(delivery.source)
        earlier = earlier_path(delivery.source, delivery.file_digest, imported)
        if earlier != delivery.source:
            imported[delivery.source] = imported.pop(earlier)
            moves.append((delivery.source, earlier))
            delivery.understood.append(f"moved here from {earlier}.")
        if is_unchanged(delivery):
            delivery.batches = ()
            delivery.understood.append("unchanged since it was imported.")
        return delivery

    with scratch() as connection:
        staged = staging.stage(connection, map(recognised, deliveries))
        changed = {number: each for number, each in enumerate(staged) if not is_unchanged(each)}
        with (
            location.holding(folder, "import"),
            database.transaction(connection, folder, well_known),
        ):
            for move in moves + renamed_tables(connection, changed, imported):
                connection.execute("UPDATE sources SET source = ? WHERE source = ?", move)
            artists_before = value(connection, "SELECT count(*) FROM artists")
            joins = _store(connection, changed, well_known) if changed else Resolution()
            return _summary(connection, staged, joins, artists_before)


def imported_sources(folder: Path) -> dict[str, Imported]:
    if not location.stamp(folder):
        return {}
    with location.reading(folder, "an import"), database.opened(folder) as connection:
        rows = connection.execute(
            "SELECT source, options, digest, file_digest FROM sources ORDER BY 1"
        )
        return {
            source: Imported(json.loads(options), *digests)
            for source, options, *digests in rows.fetchall()
        }


def _store(
    connection: Connection, deliveries: dict[int, Delivery], well_known: Evidence
) -> Resolution:
    first_name = next_id(connection, "names", "name_id")
    first_entry = next_id(connection, "entries", "entry_id")
    steps = []
    misread = [number for number, each in deliveries.items() if _was_misread(connection, each)]
    with progress.task("Storing", len(deliveries) + 1) as advance:
        for number, delivery in deliveries.items():
            delivery.date = delivery.date or datetime.date.today().isoformat()
            steps.append(Step(connection, delivery, number, *_record_source(connection, delivery)))
            if number in misread:
                merging.retract(steps[-1])
                delivery.columns = None
                delivery.understood.append("This replaces its earlier reading.")
            merging.merge(steps[-1])
            advance(1)
        for step in steps:
            if step.number in misread or step.delivery.is_whole:
                merging.delete_older(connection, step.source_id, first_name, first_entry)
        for kind in KINDS.values():
            kind.check(connection)
        merging.delete_unused_names(connection)
        joins = resolve(connection, well_known)
        changed = [step for step in steps if step.last_turn and step.delivery.kind == "table"]
        if sum(entries.delete_corrected_entries(step, first_entry) for step in changed):
            merging.delete_unused_names(connection)
            joins = resolve(connection, well_known)
        for step in changed:
            step.delivery.understood += _left(connection, step.source_id, first_name, first_entry)
        return _concerning_staged(connection, joins)


def _was_misread(connection: Connection, delivery: Delivery) -> bool:
    """Whether all that is stored of a source came from these very bytes, with other options."""
    query = "SELECT content = ? AND NOT starts_with(digest, ?) FROM sources WHERE source = ?"
    return bool(value(connection, query, delivery.content, delivery.digest, delivery.source))


def _left(connection: Connection, source_id: int, first_name: int, first_entry: int) -> list[str]:
    """A sentence on what a changed table has dropped, and the catalogue still has from it."""
    queries = {
        "artist": f"""SELECT min(spelling) AS label FROM names JOIN identities USING (name_id)
            WHERE source_id = {source_id} GROUP BY artist HAVING max(name_id) < {first_name}""",
        "track": f"""SELECT min(title) AS label FROM entries JOIN recordings USING (entry_id)
            WHERE source_id = {source_id} GROUP BY track HAVING max(entry_id) < {first_entry}""",
    }
    left = []
    for noun, query in queries.items():
        [(count, label)] = connection.sql(f"SELECT count(*), min(label) FROM ({query})").fetchall()
        if count:
            left.append(
                f'{count:,} {noun}s, such as "{label}"' if count > 1 else f'the {noun} "{label}"'
            )
    if not left:
        return []
    history = f"""SELECT count(*) FROM metrics JOIN names USING (name_id)
        JOIN sources USING (source_id)
        WHERE source_id = {source_id} AND metrics.turn < sources.turn"""
    advice = (
        "Their history stays too, unless you `bandkin remove` them by name."
        if value(connection, history)
        else "To drop them, `bandkin remove` the file and import it again."
    )
    return [f"No longer in it, but kept from before: {' and '.join(left)}. {advice}"]


def _summary(
    connection: Connection, staged: list[Delivery], joins: Resolution, artists_before: int
) -> ImportSummary:
    notes = []
    for delivery in staged:
        label = Path(delivery.source).name
        notes += [f"{label}: {sentence}" for sentence in delivery.understood]
        notes += [f"{label}: skipped {n:,}: {why}" for why, n in delivery.skipped.items() if n]
    if joins.loose:
        pairs = [f'"{first}" = "{second}"' for first, second in joins.loose]
        notes.append(
            f"Joined {len(pairs):,} loosely (`bandkin alias --part A B` undoes one): {_some(pairs)}"
        )
    doubts = [doubt for _, doubt in joins.doubts]
    notes += doubt_notes(doubts)
    artists = value(connection, "SELECT count(*) FROM artists")
    rows = [
        _counts(connection, source, [n for n, other in enumerate(staged) if other.source == source])
        for source in dict.fromkeys(delivery.source for delivery in staged)
    ]
    return ImportSummary(
        SourceCounts,
        rows,
        title=f"The catalogue has {counted(artists, 'artist')} ({artists - artists_before:+,}).",
        artists=artists,
        new_artists=artists - artists_before,
        joins=joins.loose,
        doubts=doubts,
        notes=notes,
    )


def _some(items: Sequence[str]) -> str:
    rest = len(items) - _LISTED_IN_NOTES
    return "; ".join(items[:_LISTED_IN_NOTES]) + (f"; and {rest:,} more." if rest > 0 else ".")


def _record_source(connection: Connection, delivery: Delivery) -> tuple[int, int, int]:
    """The source's id, its turn, and its turn before."""
    if delivery.kind == "music" or delivery.is_whole:
        # Files may come back to an earlier folder or server, which must then be stored again.
        connection.execute("UPDATE sources SET digest = NULL WHERE kind = ?", [delivery.kind])
    turn = value(connection, "SELECT coalesce(max(turn), 0) + 1 FROM sources")
    earlier = connection.execute(
        "DELETE FROM sources WHERE source = ? RETURNING source_id, content, turn", [delivery.source]
    ).fetchall()
    source_id, content, last_turn = earlier[0] if earlier else (turn, delivery.content, 0)
    connection.execute(
        "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            source_id,
            delivery.source,
            delivery.kind,
            delivery.terms,
            datetime.date.today(),
            turn,
            delivery.digest,
            content if content == delivery.content else None,
            json.dumps(delivery.options),
            delivery.file_digest,
        ],
    )
    return source_id, turn, last_turn


def _concerning_staged(connection: Connection, joins: Resolution) -> Resolution:
    """Only the joins and doubts in which a name of this import has a part."""
    delivered = """identities JOIN names USING (name_id)
        WHERE name IN (SELECT name FROM staged_artists) AND artist IN (
            SELECT artist FROM numbered WHERE joined >= 0)"""
    names = set(distinct(connection, "spelling", delivered))
    loose = [pair for pair in joins.loose if names.intersection(pair)]
    return Resolution(loose, [each for each in joins.doubts if names.intersection(each[0])])


def _counts(connection: Connection, source: str, numbers: list[int]) -> SourceCounts:
    """The source's artists and tracks, and the facts that these deliveries held."""
    own = "WHERE source_id = (SELECT source_id FROM sources WHERE source = ?)"
    counts = {
        f"{what}s": value(connection, f"SELECT count(DISTINCT {what}) FROM {rows} {own}", source)
        for what, rows in [("artist", f"names {ARTIST}"), ("track", f"entries {TRACK}")]
    }
    for name, kind in KINDS.items():
        staged = "SELECT {0.amount} FROM staged_{0.name} WHERE delivery IN ?".format
        if name not in counts:
            amounts = (value(connection, staged(each), numbers) for each in kind.records)
            counts[name] = round(sum(amounts))
    return SourceCounts(source, {name: n for name, n in counts.items() if n or name == "artists"})
