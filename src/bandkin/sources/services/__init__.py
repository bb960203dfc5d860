"""Web services: the only part of bandkin that uses the network.

A service is a module with `collect(job: Job) -> Harvest`. It asks through `client.Client`, which
saves each reply as it arrives, and hands back records for the catalogue to store at once.
"""
