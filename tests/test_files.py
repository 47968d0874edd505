import pytest
from conftest import filled
from hypothesis import given
from hypothesis import strategies as st

from grader.files import decode, printable

samples = st.sampled_from([filled("04"), "Identifier,Full name\nParticipant 1,", "x = 1\n"])


def test_bytes_that_fit_no_encoding_are_not_text():
    assert decode(b"\x81\x8d\xff") is None


@pytest.mark.parametrize(
    ("encoding", "letters"),
    [(utf, "aé×−“€中文ễŁمИ😀\u00a0 ") for utf in ("utf-8", "utf-8-sig", "utf-16")]
    + [("cp1252", "aéèçô ")],
)
@given(samples, st.data())
def test_text_is_read_as_it_was_saved(encoding, letters, sample, data):
    text = sample + data.draw(st.text(letters, max_size=12)) + "\n"
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@given(st.text())
def test_printable_text_holds_no_control_character(text):
    assert all(c in "\n\t" or not (c < " " or "\x7f" <= c <= "\x9f") for c in printable(text))
