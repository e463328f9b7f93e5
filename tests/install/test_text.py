import pytest

from referee.files import decode_text

NAMES = "Chloé, Åsa, Éloïse\r\nŠárka\r\nO’Neil"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_is_followed_and_left_out(encoding):
    assert decode_text(f"\ufeff{NAMES}\n李".encode(encoding)) == (f"{NAMES}\n李", True)


@pytest.mark.parametrize(
    ("data", "text", "is_unicode"),
    [
        (NAMES.encode(), NAMES, True),
        (NAMES.encode("cp1252"), NAMES, False),
        (b"gr\xfcn\x81", "grün\x81", False),
        (b"", "", True),
    ],
)
def test_unmarked_text_is_utf_8_or_else_western_european(data, text, is_unicode):
    assert decode_text(data) == (text, is_unicode)
