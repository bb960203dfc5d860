"""The useful rows of a wiki's dumps in a throwaway DuckDB, which spills to disk past a limit.

Titles stay bytes with underscores, as in the dumps. Only articles and categories are kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bandkin.arrays import Array
from bandkin.errors import InputError
from bandkin.scratch import Connection, scratch
from bandkin.sources.dumps.wikipedia.dump import Dump
from bandkin.workers import cores

ARTICLES, CATEGORIES = 0, 14

_MEMORY = "1500MB"
# Each thread needs a share of that memory which cannot be spilled.
_MOST_THREADS = 4
_ROWS_AT_ONCE = 1_000_000
# Page ids are unsigned 32-bit numbers, and link targets' ids are far from needing more.
_LARGEST_ID = 2**32
_PROPERTIES = pa.array([b"wikibase_item", b"hiddencat", b"disambiguation"], pa.large_binary())
# Editors mend double redirects within days, so longer chains are loops.
_LONGEST_REDIRECT = 8
# Each table is dumped at another hour, so a few links always lead to targets that are too new.
_MOST_DANGLING = 0.5

Keep = Callable[[pa.Table], Any]


@contextmanager
def scratch_wiki(dumps: Mapping[str, Dump], cache: Path) -> Iterator[Wiki]:
    cache.mkdir(parents=True, exist_ok=True)
    threads = min(cores(), _MOST_THREADS)
    with scratch(
        spill_in=cache, memory_limit=_MEMORY, threads=threads, preserve_insertion_order=False
    ) as db:
        yield Wiki(dumps, db)


class Wiki:
    """Has these tables, besides those that `load_links` makes:

    - `pages(id, namespace, title, is_redirect)`
    - `articles(title, id)`: the article that each title leads to, through redirects
    - `properties(page, name, value)`: Wikidata ids, hidden categories and disambiguation pages
    - `mbids(page, mbid)`: the MusicBrainz artists that a page links to
    """

    def __init__(self, dumps: Mapping[str, Dump], db: Connection) -> None:
        self.dumps, self.db = dumps, db
        # Links whose target is missing from linktarget.
        self.dangling = 0
        db.execute("CREATE MACRO text(title) AS replace(decode(title, 'replace'), '_', ' ')")
        db.execute("CREATE MACRO title(text) AS encode(replace(text, ' ', '_'))")
        self._load(
            "pages",
            dumps["page"],
            {"id": "page_id", "namespace": "page_namespace", "is_redirect": "page_is_redirect"},
            {"title": "page_title"},
            lambda rows: np.isin(rows["namespace"].to_numpy(), (ARTICLES, CATEGORIES)),
        )
        self._follow_redirects()
        self._load_properties()
        self._load_mbids()

    def column(self, query: str) -> Array:
        """The one column of a query's result."""
        return next(iter(self.db.execute(query).fetchnumpy().values()))

    def load_links(self, name: str, table: str, sources: Array) -> None:
        """Read the given pages' rows of pagelinks or categorylinks, in the old layout or the new.

        Makes `NAME(source, target)`, and `NAME_titles(target, title)` for the targets that are
        articles (of pagelinks) or categories (of categorylinks).
        """
        dump = self.dumps[table]
        prefix, namespace = ("pl", ARTICLES) if table == "pagelinks" else ("cl", CATEGORIES)
        numbers, is_source = {"source": f"{prefix}_from"}, _among("source", sources, dump)
        if title := next((old for old in ("pl_title", "cl_to") if old in dump.columns), None):
            if table == "pagelinks":
                numbers["namespace"] = "pl_namespace"
            self._load(name, dump, numbers, {"target": title}, is_source)
            if table == "pagelinks":
                self.db.execute(f"DELETE FROM {name} WHERE namespace <> {namespace}")
            titles = f"SELECT DISTINCT target, target AS title FROM {name}"
        else:
            numbers["target"] = f"{prefix}_target_id"
            self._load(name, dump, numbers, {}, is_source)
            self._load_targets(name, dump)
            titles = f"SELECT target, title FROM targets WHERE namespace = {namespace}"
        self.db.execute(f"CREATE OR REPLACE TABLE {name}_titles AS {titles}")

    def _load_targets(self, links: str, dump: Dump) -> None:
        targets = self.dumps["linktarget"]
        wanted = self.column(f"SELECT DISTINCT target FROM {links}")
        self._load(
            "targets",
            targets,
            {"target": "lt_id", "namespace": "lt_namespace"},
            {"title": "lt_title"},
            _among("target", wanted, dump),
        )
        dangling = len(wanted) - int(self.column("SELECT count(*) FROM targets")[0])
        if dangling > _MOST_DANGLING * len(wanted):
            raise InputError(
                f"{targets.path} lacks {dangling:,} of {len(wanted):,} targets that "
                f"{dump.path.name} refers to. Download both for one wiki and one date."
            )
        self.dangling += dangling

    def _follow_redirects(self) -> None:
        dump = self.dumps["redirect"]
        texts = {"title": "rd_title"}
        if "rd_interwiki" in dump.columns:
            texts["interwiki"] = "rd_interwiki"
        self._load(
            "redirects",
            dump,
            {"id": "rd_from", "namespace": "rd_namespace"},
            texts,
            lambda rows: rows["namespace"].to_numpy() == ARTICLES,
        )
        local = "AND interwiki = ''" if "interwiki" in texts else ""
        self.db.execute(f"""
            CREATE TABLE hops AS
            SELECT redirects.id, pages.id AS target, is_redirect
            FROM redirects JOIN pages USING (title) WHERE pages.namespace = {ARTICLES} {local};
            DROP TABLE redirects;

            CREATE TABLE ends AS
            WITH RECURSIVE chains AS (
                SELECT *, 1 AS length FROM hops
                UNION ALL
                SELECT chains.id, hops.target, hops.is_redirect, length + 1
                FROM chains JOIN hops ON hops.id = chains.target
                WHERE chains.is_redirect AND length < {_LONGEST_REDIRECT})
            SELECT id, target FROM chains WHERE NOT is_redirect;
            DROP TABLE hops;

            CREATE VIEW articles AS
            SELECT title, if(is_redirect, target, id) AS id FROM pages LEFT JOIN ends USING (id)
            WHERE namespace = {ARTICLES} AND (NOT is_redirect OR target IS NOT NULL)
        """)

    def _load_properties(self) -> None:
        self._load(
            "properties",
            self.dumps.get("page_props"),
            {"page": "pp_page"},
            {"name": "pp_propname", "value": "pp_value"},
            lambda rows: pc.is_in(rows["name"], _PROPERTIES),
        )

    def _load_mbids(self) -> None:
        dump = self.dumps.get("externallinks")
        if dump and "el_to" in dump.columns:
            texts, address, site = {"path": "el_to"}, "path", r"//(\w+\.)?musicbrainz\.org/"
        else:
            texts = {"domain": "el_to_domain_index", "path": "el_to_path"}
            address, site = "domain", r"//org\.musicbrainz\."
        self._load(
            "addresses",
            dump,
            {"page": "el_from"},
            texts,
            lambda rows: pc.match_substring_regex(rows[address], f"^(https?:)?{site}"),
        )
        self.db.execute(
            """CREATE TABLE mbids AS
            SELECT DISTINCT page, regexp_extract(lower(text(path)), ?, 1) AS mbid
            FROM addresses WHERE mbid <> ''""",
            ["/artist/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"],
        )

    def _load(
        self,
        name: str,
        dump: Dump | None,
        numbers: Mapping[str, str],
        texts: Mapping[str, str],
        keep: Keep,
    ) -> None:
        """Make a table of the rows to keep, given each of its columns' name in the dump."""
        types = [f"{column} BLOB" for column in texts] + [f"{column} BIGINT" for column in numbers]
        self.db.execute(f"CREATE OR REPLACE TABLE {name} ({', '.join(types)})")
        if dump is None:
            return
        waiting: list[pa.Table] = []

        def flush() -> None:
            self.db.from_arrow(pa.concat_tables(waiting)).insert_into(name)
            waiting.clear()

        with closing(dump.chunks(list(numbers.values()), list(texts.values()))) as chunks:
            for chunk in chunks:
                if sum(map(len, waiting)) >= _ROWS_AT_ONCE:
                    flush()
                rows = chunk.rename_columns([*texts, *numbers])
                waiting.append(rows.filter(keep(rows)))
        flush()


def _among(column: str, ids: Array, dump: Dump) -> Keep:
    """A quick test of which rows have one of some ids: a flag for each, and none at either end."""
    if len(ids) and not 0 <= ids.min() <= ids.max() < _LARGEST_ID:
        raise InputError(f"{dump.path} or its page dump has impossible ids. Download them again.")
    flags = np.zeros(int(ids.max(initial=0)) + 3, np.bool_)
    flags[ids + 1] = True
    return lambda rows: flags.take(rows[column].to_numpy() + 1, mode="clip")
