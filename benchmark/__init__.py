"""Measures the referee on rendered games that training never saw. See `python -m benchmark --help`."""
