"""The rules, as plain Python with no input or output."""
