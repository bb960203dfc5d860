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
TABLE_BYTES = 2_000 * _MB
DOCUMENT_BYTES = 1_000 * _MB
# Rows times columns, empty ones included.
TABLE_CELLS = 400_000_000
SHEET_CELLS = 30_000_000

# One file sent to the explorer.
UPLOAD_BYTES = 500 * _MB
# One reply of a web service, once unpacked.
REPLY_BYTES = 200 * _MB
