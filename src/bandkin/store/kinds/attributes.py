"""What an artist is, in a word or a year: a country, a city, a record label."""

import numpy as np
import pyarrow as pa

from bandkin.names.countries import country_code
from bandkin.sources.starter import REACH
from bandkin.store import facts
from bandkin.store.kinds.contract import Kind, Records
from bandkin.store.sql import ARTIST, SOURCE, Connection, as_texts, distinct, query_table

# The attributes that answers show. Any other comes from a column that nobody foresaw.
_USUAL = ["country", "area", "start_year", "end_year", "birth_year", "gender", "type"]
_USUAL += ["description", "disambiguation"]


def _read(connection: Connection) -> facts.Attributes:
    def each_artist(expression: str, attribute: str) -> pa.ChunkedArray:
        query = f"""SELECT {expression} FROM artists
            LEFT JOIN (FROM artist_attributes WHERE attribute = ?) USING (artist) ORDER BY artist"""
        return query_table(connection, query, attribute).column(0)

    names = distinct(connection, "attribute", "attributes")
    texts = {name: as_texts(each_artist("value", name)) for name in names if name != REACH}
    usual = {name: texts.pop(name) for name in names if name in _USUAL}
    years = each_artist("try_cast(value[:4] AS FLOAT)", "start_year")
    reach = each_artist("try_cast(nullif(regexp_extract(value, '^[1-5]$'), '') AS FLOAT)", REACH)
    places = each_artist("coalesce(value, '')", "country").combine_chunks().dictionary_encode()
    codes = [place and (country_code(place) or "") for place in places.dictionary.to_pylist()]
    countries = np.array(codes, "S2")[places.indices.to_numpy()]
    return facts.Attributes(usual, years.to_numpy(), texts, countries, reach.to_numpy())


KIND = Kind(
    records=[
        Records(
            "attributes",
            "artist BIGINT, attribute TEXT, value TEXT",
            "attribute, max(value) AS value",
            useful="attribute <> '' AND value <> ''",
            part="attribute",
        )
    ],
    views={
        "artist_attributes": f"""
            SELECT artist, attribute, arg_max(value, (sources.kind = 'table', value)) AS value
            FROM attributes {ARTIST} {SOURCE} GROUP BY artist, attribute""",
        "usual_attributes": f"FROM artist_attributes WHERE attribute IN {_USUAL}",
    },
    read=_read,
    export="""SELECT name AS artist, attribute, value, id AS artist_id
        FROM artist_attributes JOIN named USING (artist) ORDER BY named.artist, attribute""",
)
