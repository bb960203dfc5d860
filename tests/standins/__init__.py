"""Stand-ins for the web services on loopback, with invented data in each service's shapes."""
