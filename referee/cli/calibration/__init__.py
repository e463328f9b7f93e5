"""The terminal side of `referee calibrate` and `referee deck`."""
