import pytest

from beggar.errors import BeggarError
from beggar_client.volunteer.home import Home


@pytest.mark.parametrize("text", ["{", '{"pins": 3}'])
def test_a_damaged_memory_is_named_and_kept_as_it_holds_the_pinned_keys(tmp_path, text):
    (tmp_path / "client.json").write_text(text)
    with pytest.raises(BeggarError, match=r"client\.json is damaged"):
        Home(tmp_path)
    assert (tmp_path / "client.json").read_text() == text
