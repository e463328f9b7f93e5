"""The games that are kept on this computer: one log for each, whether it was played here or uploaded."""
