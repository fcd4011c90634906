"""The connection to a Dask scheduler, and all that Beggar asks of Dask."""

import asyncio
import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from beggar.errors import BeggarError, InputError
from beggar.text import brief

_GREETINGS_RETRIED = 3
_CONNECT_SECONDS, _ANSWER_SECONDS = 5, 60


class _Call(NamedTuple):
    """A call that is made when it is unpickled.

    So Dask handles only bytes. The scheduler needs no Beggar, and a worker without it fails a task in the
    usual way.
    """

    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def _connected(client_type: Callable[..., Any], address: str) -> Any:
    """Dask fails an assertion if news for all clients, as when one leaves, comes along with its greeting."""
    connect = partial(client_type, address, timeout=_CONNECT_SECONDS, set_as_default=False)
    for _ in range(_GREETINGS_RETRIED):
        with suppress(AssertionError):
            return connect()
    return connect()


class Scheduler:
    def __init__(self, cluster: object) -> None:
        """`cluster` is an address, or a Dask client, which stays its owner's to close."""
        try:
            import distributed
        except ImportError:
            advice = "in Beggar's folder, run pip install '.[cluster]'"
            raise BeggarError(f"a cluster needs the cluster extra: {advice}") from None
        self._is_ours = not isinstance(cluster, distributed.Client)
        if isinstance(cluster, distributed.Client) and not cluster.asynchronous:
            self._client: Any = cluster
        elif isinstance(cluster, str) and cluster.strip():  # given none, Dask would start a scheduler
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it repeats our errors
            try:
                self._client = _connected(distributed.Client, cluster.strip())
            except (ValueError, TypeError) as error:
                raise InputError(
                    f"cannot use {cluster!r:.80} as a cluster's address: {brief(error)}"
                ) from None
            except Exception as error:  # whatever listens there may say anything
                cause = brief(error.__cause__ or error).rpartition(">: ")[2]
                raise BeggarError(f"no Dask scheduler answers at {cluster}: {cause}") from None
        else:
            raise InputError(f"cluster must be a scheduler's address or a Dask client, not {cluster!r:.60}")
        self.address = str(self._client.scheduler.address if self._client.scheduler else "a closed client")

    def workers(self) -> dict[str, int]:
        """Each worker's address, and its threads."""
        with suppress(OSError, CancelledError):
            if self._client.status == "running":
                return dict(self._client.nthreads(callback_timeout=_ANSWER_SECONDS))
        raise BeggarError(f"the connection to the scheduler at {self.address} was lost")

    def call(self, worker: str, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        """Call a function on one worker. If that worker leaves, the future waits until it is cancelled."""
        call = pickle.dumps(_Call(function, arguments))
        try:
            task = self._client.submit(pickle.loads, call, key=f"beggar-{uuid4().hex}", workers=[worker])
        except Exception:  # Dask raises a plain one when its client is not running
            self.workers()
            raise

        async def result() -> Any:
            try:
                return await task
            finally:
                task.release()

        return asyncio.run_coroutine_threadsafe(result(), self._client.loop.asyncio_loop)

    def close(self) -> None:
        if self._is_ours:
            with suppress(OSError):
                self._client.close(timeout=_CONNECT_SECONDS)
