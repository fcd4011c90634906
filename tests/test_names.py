"""One word for one thing."""

import re
from collections import Counter

from support.processes import CHECKOUT


def test_no_two_public_types_share_a_name():
    files = (file for top in ("shared", "client", "coordinator") for file in (CHECKOUT / top).rglob("*.py"))
    names = Counter(
        name for file in files for name in re.findall(r"(?m)^class ([A-Z]\w*)", file.read_text("utf-8"))
    )
    assert names["Setup"] == 1
    assert [name for name, count in names.items() if count > 1] == []
