"""What `referee match` and `referee tournament` share."""
