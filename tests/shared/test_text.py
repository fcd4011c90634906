from beggar.text import harmless


def test_control_codes_and_direction_overrides_go():
    assert harmless("\x1b[31mred\x07 \u202eevil\r\nline\x9b\udc80") == "[31mred evil line"


def test_markup_emoji_and_right_to_left_letters_stay():
    name = "[/x] <b> \U0001f469\u200d\U0001f4bb \u05e9\u05dc\u05d5\u05dd"
    assert harmless(name) == name
