"""Records in, moves out. Nothing here takes a picture."""
