"""A replay's task and answer as bytes, for a child process or a verifier: msgpack, checked on arrival."""

import msgpack
from pydantic import TypeAdapter

from beggar.errors import BeggarError
from beggar.work.kind import Verdict
from beggar_coordinator.results.replay import ReplayTask

_TASK, _VERDICT = TypeAdapter(ReplayTask), TypeAdapter(Verdict)


def pack_task(task: ReplayTask) -> bytes:
    return bytes(msgpack.packb(_TASK.dump_python(task)))


def unpack_task(body: bytes) -> ReplayTask:
    return _TASK.validate_python(msgpack.unpackb(body, use_list=False))


def pack_answer(answer: Verdict | str) -> bytes:
    """A verdict, or why there is none. Seeds go as text, as msgpack's integers end at 64 bits."""
    return bytes(
        msgpack.packb(answer if isinstance(answer, str) else _VERDICT.dump_python(answer), default=str)
    )


def unpack_answer(body: bytes) -> Verdict:
    if isinstance(answer := msgpack.unpackb(body, use_list=False, strict_map_key=False), str):
        raise BeggarError(answer)
    return _VERDICT.validate_python(answer)
