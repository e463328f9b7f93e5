"""Cameras, streams, files and pictures in; recordings out."""
