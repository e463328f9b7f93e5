"""Rebuilds the shipped networks from simulated pictures. See `python -m training --help`."""
