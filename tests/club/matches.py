"""Starts a match for one table, as the Club page of that table does."""

from referee.books.fixtures import fixture
from referee.club import organising


def start_match(table, players, games=3, deal=None):
    number = table.number
    with table.database.writing() as store:
        standing = organising.create(store, "match", players, length=("best-of", games), deal=deal, table=number)
        return fixture(store, standing, standing.matches[0])
