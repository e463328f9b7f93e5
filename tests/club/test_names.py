import pytest

from referee.club import name_lists, names
from referee.errors import RefereeError

ODD = [
    "<img src=x onerror=alert(1)>",
    "Robert'); DROP TABLE games;--",
    "=1+1",
    "李明",
    "نور",
    "👩‍👧",
    '[red]"{{7}}"',
    "007",
]
PLAIN = ["Zoë", "Smith, Jo", "O'Neil", "Bo"]


def test_any_script_and_punctuation_is_kept_as_typed_through_storage_and_export(club, other):
    club.create(ODD)
    while ready := club.standing.ready:
        club.rule(*ready[0].players)
    other.take_from(club)
    assert (list(other.standing.contest.players), other.standing.champion) == (ODD, ODD[0])


@pytest.mark.parametrize("twin", ["zoë  ann", " ZOË ANN", "Zoe\u0308 Ann", "Zo\u200bë\u00a0Ann", "Ｚoë Ann"])
def test_names_that_cannot_be_told_apart_are_duplicates(twin):
    with pytest.raises(RefereeError, match="twice, as names 1 and 3"):
        names.distinct(["Zoë Ann", "Zoe Ann", twin])


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "empty"),
        (" \t", "empty"),
        ("\u200b\u3164", "empty"),
        ("\x1b[2J", "shown"),
        ("\udcff", "shown"),
        ("x" * 61, "longer"),
    ],
)
def test_a_bad_name_is_named_by_its_place(name, cause):
    with pytest.raises(RefereeError, match=f"Name 2 .*{cause}"):
        names.distinct(["Ann", name])


def test_a_player_is_the_same_under_a_new_spelling(club):
    club.create(["ann", "Bo"], "match")
    club.games("ann")
    club.create(["Ann", "Cy"], "match")
    with club.database.reading() as store:
        assert [game.winner for game in store.games("ANN")] == ["Ann"]


@pytest.mark.parametrize(
    "text",
    [
        "Zoë\nSmith, Jo\nO'Neil\nBo",
        "\ufeffName\r\n Zoë \r\n\r\nSmith, Jo\t\r\nO'Neil\r\nBo\r\n\r\n",
        "1. Zoë\n2. Smith, Jo\n3. O'Neil\n4.\tBo",
        "• Zoë\n• Smith, Jo\n• O'Neil\n• Bo",
        "```text\nZoë\nSmith, Jo\nO'Neil\nBo\n```",
        "Zoë; Smith, Jo; O'Neil; Bo;",
        'Zoë, "Smith, Jo", O\'Neil, Bo',
        "1\tZoë\n2\tSmith, Jo\n3\tO'Neil\n4\tBo",
        "Club\tPlayer\nx\tZoë\nx\tSmith, Jo\ny\tO'Neil\ny\tBo",
    ],
)
def test_a_pasted_list(text):
    assert name_lists.from_text(text) == PLAIN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", "Zoë\r\nSmith, Jo\r\nO'Neil\r\nBo\r\n"),
        (".csv", 'Zoë\r\n"Smith, Jo"\r\nO\'Neil\r\nBo\r\n'),
        (".csv", "Zoë\nSmith, Jo\nO'Neil\nBo"),
        (".csv", 'Zoë,,\n"Smith, Jo",,\n,,\nO\'Neil,,\nBo,,'),
        (".csv", "sep=;\nClub night;\n;\nAge;Name\n9;Zoë\n41;Smith, Jo\n8;O'Neil\n70;Bo"),
    ],
)
def test_a_saved_list(tmp_path, suffix, text, encoding):
    path = tmp_path / f"names{suffix}"
    path.write_bytes(text.encode(encoding))
    assert name_lists.from_file(path) == PLAIN


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\3\4\0\0", "not plain text"),
        ("Иван\nОльга".encode("cp1251"), "unknown encoding"),
        ("Zoë\nBo".encode("mac-roman"), "unknown encoding"),
        (b"Ann;Smith\nBo;Jones", "several columns"),
        (b"Club night\n\nAnn\nBo\nCy\nDi", "looks like a title"),
        (b"Coming tonight:\nAnn\nBo", "does not look like a name"),
        (b"Name,Age\nAnn,9\nTotal,9", "“Total” does not look like a name"),
        (b"Club night\nName\nAnn", "above the heading"),
    ],
)
def test_a_list_that_could_be_misread_is_refused(tmp_path, data, cause):
    (tmp_path / "names.csv").write_bytes(data)
    with pytest.raises(RefereeError, match=f"names.csv: .*{cause}"):
        name_lists.from_file(tmp_path / "names.csv")


def test_a_gap_in_a_typed_line_is_an_empty_name():
    with pytest.raises(RefereeError, match="Name 2 is empty"):
        names.distinct(name_lists.from_text("Ann,, Bo, Cy"))
