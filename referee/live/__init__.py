"""A live table: the game in progress, the players' corrections, and its recording."""
