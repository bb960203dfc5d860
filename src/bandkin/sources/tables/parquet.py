"""Parquet files, whose columns keep their types where those are numbers or lists of text."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bandkin import limits
from bandkin.errors import InputError
from bandkin.sources.tables.grid import Grid, check_size, column_of


def _plain(column: pa.ChunkedArray) -> pa.Array:
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64(), safe=False).combine_chunks()
    if not pa.types.is_nested(kind):
        text = pa.string()
    elif getattr(kind, "value_type", None) in (pa.string(), pa.large_string()):
        text = pa.list_(pa.string())
    else:
        return column_of(column.to_pylist())
    try:
        return column.cast(text).combine_chunks()
    except pa.ArrowException:
        # Pictures and other bytes say nothing that is read.
        return pa.nulls(len(column), pa.string())


def _unpacked_bytes(column: pa.ChunkedArray) -> int:
    """The size of a column once each of its repeated texts is spelt out."""
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(chunk).as_py() or 0 for chunk in lengths)


def read_parquet(data: bytes, *, file: str) -> Grid:
    too_large = InputError(
        f"{file} unpacks to more than {limits.TABLE_BYTES:,} bytes, which is the limit. "
        "Split it into several files."
    )
    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_size(file, about.num_rows, about.num_columns, limits.TABLE_CELLS)
        groups = map(about.row_group, range(about.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limits.TABLE_BYTES:
            raise too_large
        leaves = map(about.schema.column, range(about.num_columns))
        texts = [leaf.path for leaf in leaves if leaf.path == leaf.name]
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=texts).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file} cannot be read as Parquet ({error}). Save it again.") from None
    if sum(map(_unpacked_bytes, table.columns)) > limits.TABLE_BYTES:
        raise too_large
    table = table.flatten()
    headers = [name.removesuffix(".total") for name in table.column_names]
    return Grid(file=file, headers=headers, columns=list(map(_plain, table.columns)))
