"""Tables as people save them: delimited text, workbooks, Parquet and JSON."""
