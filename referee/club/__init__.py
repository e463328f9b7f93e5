"""Players, matches and tournaments, and the database that keeps them."""
