import pytest
from hypothesis import given
from hypothesis import strategies as st

from beggar.errors import InputError
from beggar.text import decode_text, harmless, public_name, short_number


def test_control_codes_and_direction_overrides_go():
    assert harmless("\x1b[31mred\x07 \u202eevil\r\nline\x9b\udc80") == "[31mred evil line"


def test_markup_emoji_and_right_to_left_letters_stay():
    name = "[/x] <b> \U0001f469\u200d\U0001f4bb \u05e9\u05dc\u05d5\u05dd"
    assert harmless(name) == name


@pytest.mark.parametrize(
    "name", ["\u200d\u200d", "\u200c \u200d", "\u3164", "\u2800\u2800", "\ufe0f\u034f", "\uffa0\U000e0100"]
)
def test_a_name_with_nothing_to_see_is_no_name(name):
    assert (harmless(name), public_name(name, "0123456789")) == ("", "volunteer 01234567")
    assert harmless(f"a{name}") == f"a{name}"


@given(
    st.text("-JQKA/ 27\n\u2014\u2026\xeb\u2660\u674e\U0001f0a1"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_never_misread(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@given(st.text("-JQKA/ \n\u2013\u2014\u2026"))
def test_a_word_processors_dashes_survive_windows_1252(text):
    assert decode_text(text.encode("cp1252")) == text


def test_bytes_that_are_no_text_are_refused_by_name():
    with pytest.raises(InputError, match=r"finds\.txt is not text"):
        decode_text(b"\x81\x8d\xff", "finds.txt")


def test_large_numbers_are_words():
    numbers = 950, 999_999.96, 31.4e6, 999.96e9, 962e12, 3e15, 2**62
    assert ", ".join(map(short_number, numbers)) == (
        "950, 1.0 million, 31.4 million, 1.0 trillion, 962.0 trillion, 3.0 quadrillion, 4.6 quintillion"
    )
