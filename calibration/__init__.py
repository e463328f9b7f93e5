"""Measures a room, and learns a deck."""
