"""Clusters, peers, maps, attribution, playlists and evaluation."""
