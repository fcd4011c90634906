"""Callers that hold connections and send little or nothing."""

import socket
import sys
from contextlib import ExitStack

import psutil
import pytest

from beggar.protocol.messages import Standing
from support.peers import honest_result, scripted_client
from support.processes import PATIENCE, eventually
from support.site import call

POST = b"POST /api/games HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n{"


def caller(stack, port, data=b""):
    connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), PATIENCE))
    connection.sendall(data)
    return stack.enter_context(connection.makefile("rb"))


def test_a_half_sent_request_is_dropped_a_huge_one_refused_and_a_websocket_kept(coordinator):
    with ExitStack() as stack, scripted_client(coordinator) as client:
        client.greet().expect(Standing)
        whole = b"GET /health HTTP/1.1\r\nHost: x\r\n\r\n"
        stalled = [caller(stack, coordinator.port, sent) for sent in (b"", whole[:-2], POST % 99)]
        second = caller(stack, coordinator.port, whole + POST % 99)
        huge = caller(stack, coordinator.port, POST % 10**12)
        assert huge.read().startswith(b"HTTP/1.1 413")
        assert [each.read()[:12] for each in stalled] == [b"HTTP/1.1 408"] * 3
        assert b'"ok"}HTTP/1.1 408' in second.read()
        assert client.lease().count


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on open files")
def test_more_connections_than_files_are_told_logged_and_cost_no_result(processes, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("from resource import *; setrlimit(RLIMIT_NOFILE, (256, 256))")
    coordinator = processes.coordinator(env={"PYTHONPATH": str(tmp_path)}, unit_seconds=0.01)
    with scripted_client(coordinator) as client:
        result = honest_result(client.greet().lease())
        with ExitStack() as stack:
            idle = [caller(stack, coordinator.port) for _ in range(400)]
            assert idle[-1].readline().startswith(b"HTTP/1.1 503")
        eventually(lambda: psutil.Process(coordinator.popen.pid).num_fds() < 100)
        assert call(f"{coordinator.url}/health")[1]["error"] == "there are too many connections"
        with ExitStack() as stack:
            for _ in range(400):
                caller(stack, coordinator.port)
            assert client.submit(result).credit == result.count
    assert "Could not check" not in coordinator.output
    assert coordinator.output.count("only 256 files may be open") == 1
