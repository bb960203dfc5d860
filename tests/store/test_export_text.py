import csv
import io

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from bandkin.results import Tabular
from bandkin.store.exporting import Export

texts = st.none() | st.text("ab,\"\n'=+-@ é", max_size=5)
numbers = st.none() | st.floats(-1e18, 1e18) | st.integers(-(10**14), 10**14).map(float)


@given(st.lists(st.tuples(texts, numbers, st.none() | st.integers(-9, 9)), min_size=1))
def test_an_export_writes_the_cells_that_any_result_would(rows):
    types = (pa.string(), pa.float64(), pa.int32())
    columns = [
        pa.array(column, kind) for column, kind in zip(zip(*rows, strict=True), types, strict=True)
    ]
    export = Export(pa.table(columns, ["=text", "number", "count"]))

    def cells(write):
        stream = io.StringIO()
        write(export, stream)
        header, *body = csv.reader(io.StringIO(stream.getvalue()))
        return header, [(a, b and float(b), b.lstrip("-").isdigit(), c) for a, b, c in body]

    assert cells(Export.write_csv) == cells(Tabular.write_csv)
