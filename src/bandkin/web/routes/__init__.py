"""The HTTP API. Each route checks its parameters and calls one method of `Catalog`."""
