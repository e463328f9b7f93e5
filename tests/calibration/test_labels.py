import pytest

from calibration.labels import read_labels
from referee.errors import RefereeError

PLAIN = "image,count,color,shape\ncards/Zoë.jpg,2,red,fir tree\ncards/b.jpg,5,light-blue,star\n"


@pytest.fixture
def read(tmp_path):
    (tmp_path / "cards").mkdir()
    for name in ("Zoë.jpg", "b.jpg"):
        (tmp_path / "cards" / name).touch()

    def read(content):
        (tmp_path / "labels.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_labels(tmp_path / "labels.csv")

    return read


FORMS = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "UTF-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows": PLAIN.replace("\n", "\r\n").replace("/", "\\").encode("cp1252"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "semicolons": "sep=;\n" + PLAIN.replace(",", ";").replace("2", "2,0"),
    "capitals": PLAIN.upper().replace("COLOR", "Colour"),
    "title and blank rows": "My deck, by colour;;\n\n" + PLAIN.replace("\n", "\n,,,\n\n"),
    "spaces": PLAIN.replace(",", " , ").replace("light-blue", "Light  Blue"),
    "columns": 'Shape,note,Color,Count,Image\nfir tree,"a, b",red,2,cards/Zoë.jpg\nstar,,light-blue,5,cards/b.jpg',
    "as typed": PLAIN.replace("red", "ｒｅｄ").replace("star", "star."),
    "pasted twice": PLAIN + PLAIN,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_labels(form, read, tmp_path):
    labels = read(FORMS[form])
    assert [(label.count, label.color, label.shape) for label in labels] == [
        (2, "red", "fir tree"),
        (5, "light-blue", "star"),
    ]
    assert labels[0].image.samefile(tmp_path / "cards" / "Zoë.jpg")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("image,count,color\na.jpg,1,red", "no header"),
        ("image,count,color,shape\n", "lists no picture"),
        ("image,count,color,colour,shape\n", "two columns called color"),
        (PLAIN.replace("5", "6"), "line 3: the count '6'"),
        (PLAIN.replace("2", "2.5"), "line 2: the count '2.5'"),
        (PLAIN.replace(",star", ""), "line 3: it gives no shape"),
        (PLAIN.replace("b.jpg", "c.jpg"), "line 3: there is no picture"),
        (PLAIN.replace("b.jpg", "Zoë.jpg"), "line 3: .* has another label"),
        (PLAIN.replace("star", "st\x1bar"), "line 3: .* is not a name"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_file_gets_its_cause_and_line(content, cause, read):
    with pytest.raises(RefereeError, match=f"labels.csv.*{cause}"):
        read(content)
