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


def test_typing_a_name_in_another_case_finds_the_player_and_renames_nobody(club):
    club.create(["Ann", "Bo"], "match")
    club.games("Ann")
    club.create(["ann,", "Cy"], "match")
    assert club.wins == {"Ann": 1}
    assert club.standing.contest.players == ("Ann", "Cy")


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
    found = name_lists.from_text(text)
    assert (found.names, found.doubts) == (PLAIN, [])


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
    found = name_lists.from_file(path)
    assert (found.names, found.doubts) == (PLAIN, [])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\3\4\0\0", "not plain text"),
        ("Иван\nОльга".encode("cp1251"), "unknown encoding"),
        ("Zoë\nBo".encode("mac-roman"), "unknown encoding"),
    ],
)
def test_a_list_that_could_be_misread_is_refused(tmp_path, data, cause):
    (tmp_path / "names.csv").write_bytes(data)
    with pytest.raises(RefereeError, match=f"names.csv: .*{cause}"):
        name_lists.from_file(tmp_path / "names.csv")


@pytest.mark.parametrize("text", ["Al, Bo, Cy\nDi, Ed and Fay", "Al, Bo, Cy,\r\n\r\nDi, Ed, Fay\r\n"])
def test_a_list_with_commas_may_run_over_several_lines(text):
    found = name_lists.from_text(text)
    assert (found.names, found.doubts) == (["Al", "Bo", "Cy", "Di", "Ed", "Fay"], [])


def test_two_lines_with_a_comma_in_a_longer_list_are_doubted():
    assert name_lists.from_text("Ann, Bo\nCy, Di\nEd\nFay\nGuy").doubts == ["“Ann, Bo” may be more than one name."]


def test_two_lines_of_two_may_be_family_and_first_names():
    assert len(name_lists.from_text("Smith, Jo\nLee, Al").doubts) == 2


@pytest.mark.parametrize("separator", ["\n", ",", "\t"])
def test_a_crowd_is_refused_before_any_name_is_looked_at(separator, monkeypatch):
    monkeypatch.delattr(names, "key")
    with pytest.raises(RefereeError, match="at most 256 names, not 300000"):
        name_lists.from_text(separator.join(["Al"] * 300_000))


def test_a_gap_in_a_typed_line_is_an_empty_name():
    with pytest.raises(RefereeError, match="Name 2 is empty"):
        names.distinct(name_lists.from_text("Ann,, Bo, Cy").names)


def saved(tmp_path, text, column=""):
    (tmp_path / "names.csv").write_text(text, encoding="utf-8")
    return name_lists.from_file(tmp_path / "names.csv", column)


@pytest.mark.parametrize(
    "text",
    [
        "First name\nAl\nBo\nFay\nGuy",
        "Teilnehmer:\nAl\nBo\nFay\nGuy",
        "Player,Name\n1,Al\n2,Bo\n3,Fay\n4,Guy",
        "1. Al\n2. Bo\n3.Fay\n4. Guy\n5.",
        "1 Al\n2 Bo\n3 Fay\n4 Guy\n5",
        "Al,\nBo\nFay;\nGuy",
        "Al, Bo, Fay and Guy.",
        "Al, Bo, Fay, & Guy",
    ],
)
def test_headings_numbers_and_the_words_between_names_are_no_players(tmp_path, text):
    found = saved(tmp_path, text)
    assert (found.names, found.doubts) == (["Al", "Bo", "Fay", "Guy"], [])


def test_first_and_family_names_are_put_together(tmp_path):
    assert saved(tmp_path, "Surname,First name,Age\nLee,Al,9\nRoy,Al,41").names == ["Al Lee", "Al Roy"]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Club night\n\nAnn\nBo\nCy\nDi", "“Club night” may be a title"),
        ("Name of child\nAnn\nBo", "“Name of child” may be a title"),
        (",Tonight\n1,Ann\n2,Bo", "“Tonight” may be a title"),
        ("Coming tonight:\nAnn\nBo", "does not look like a name"),
        ("Name,Age\nAnn,9\nTotal,9", "“Total” does not look like a name"),
        ("Club night\nName\nAnn", "above the heading"),
        ("Ann\nBo\nFay and Guy", "“Fay and Guy” may be more than one name"),
        ("Age\n9\n41\n8\n70", "numbers, not names"),
        ("Player\n1\n2\n3\n4", "numbers, not names"),
    ],
)
def test_a_list_that_could_be_misread_says_where(tmp_path, text, doubt):
    assert any(doubt in each for each in saved(tmp_path, text).doubts)


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Lee;Ann\nRoy;Bo", "2"),
        ("Name,Coming\n,Ann\n,Bo", "coming"),
        ("Player,Name\nP1,Ann\nP2,Bo", "name"),
        ("Club,Tonight\nEast,Ann\nWest,Bo", "tonight"),
    ],
)
def test_a_column_in_doubt_must_be_chosen(tmp_path, text, column):
    with pytest.raises(name_lists.WhichColumn) as doubt:
        saved(tmp_path, text)
    assert (list(doubt.value.columns), saved(tmp_path, text, column).names) == ([1, 2], ["Ann", "Bo"])
