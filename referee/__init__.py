"""A referee for the card game Blink."""
