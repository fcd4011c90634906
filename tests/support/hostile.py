"""Frames that no honest peer sends."""

import msgpack
from hypothesis import strategies as st

from beggar.protocol.codec import encode
from beggar.protocol.keys import Key
from beggar.protocol.messages import (
    MAX_MESSAGE_BYTES,
    Challenge,
    Message,
    Receipt,
    Request,
    Result,
    Wait,
    Welcome,
)
from support.peers import hello, unit_for

KINDS = Message.__subclasses__()
_SCALARS = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text() | st.binary()
)
_VALUES = st.recursive(
    _SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8
)
_UNIT = unit_for(hello(Key()), id="0" * 16)
_MESSAGES = st.sampled_from(
    [
        _UNIT,
        hello(Key()),
        Request(),
        Welcome(nonce=bytes(16)),
        Wait(seconds=0, reason="no"),
        Receipt(unit=_UNIT.id, credit=1, code="credited"),
        Challenge(protocols=(1,), coordinator=bytes(32), challenge=bytes(16)),
        Result(unit=_UNIT.id, machine=bytes(16), start=bytes(16), count=9, candidates=((1, 2),)),
    ]
)


def signed_frame(kind, body, key):
    return msgpack.packb(
        {"type": kind, "body": body, "signature": key.sign(f"beggar {kind}\n".encode() + body)}
    )


@st.composite
def frames(draw, key):
    """Malformed, truncated, oversized, deeply nested, or just out of order. Most are well signed."""
    message = draw(_MESSAGES)
    frame, fields = encode(message, key), message.model_dump()
    field = draw(st.sampled_from([*fields, "extra"]))
    nested = b"\x81\xa1a" + b"\x91" * draw(st.sampled_from([500, 5000, 200_000])) + b"\xc0"
    return draw(
        st.one_of(
            st.just(frame),
            st.integers(0, len(frame) - 1).map(lambda length: frame[:length]),
            _VALUES.map(
                lambda value: signed_frame(message.kind, msgpack.packb(fields | {field: value}), key)
            ),
            _VALUES.map(msgpack.packb),
            st.binary(),
            st.text(),
            st.sampled_from([nested, b"\xdd\xff\xff\xff\xff", b"\xc6\xff\xff\xff\xff"]).flatmap(
                lambda bomb: st.sampled_from([bomb, signed_frame(message.kind, bomb, key)])
            ),
            st.just(MAX_MESSAGE_BYTES).map(lambda size: signed_frame(message.kind, bytes(size), key)),
        )
    )
