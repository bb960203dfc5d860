"""The largest inputs that are accepted. Each is far above real use; docs/limits.md lists them."""

_MB = 1_000_000

# One cell of a table, which may hold a whole song's lyrics.
CELL_CHARACTERS = 1_000_000
# An artist's name, a tag, a track's title or a column's header.
NAME_CHARACTERS = 2_000
# A track's credit, which may name a whole orchestra.
CREDIT_CHARACTERS = 10_000
TABLE_COLUMNS = 5_000
# Lists and objects inside one another, in JSON.
NESTING_DEPTH = 64

# A table, once unpacked. JSON documents and workbooks take many times their size to parse.
TABLE_BYTES = 1_000 * _MB
DOCUMENT_BYTES = 250 * _MB
# The rectangle from a sheet's first cell to its last.
SHEET_CELLS = 30_000_000

# One file sent to the explorer.
UPLOAD_BYTES = 500 * _MB
