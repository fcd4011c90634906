"""A real RabbitMQ of the test's own, on loopback."""

import asyncio
import os
import shutil
import socket
import subprocess
from contextlib import suppress

import aio_pika
import psutil

from support.processes import PATIENCE

# Debian's wrapper on the PATH would switch to the rabbitmq user.
SERVER = shutil.which("rabbitmq-server", path=f"/usr/lib/rabbitmq/bin{os.pathsep}{os.environ['PATH']}")
PASSWORD = "not/so secret"


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


class RabbitMQ:
    def __init__(self, folder):
        self.port, node_port, mapper_port = free_ports(3)
        self.url = f"amqp://beggar:not%2Fso%20secret@127.0.0.1:{self.port}/"
        folder.mkdir()
        self._log = folder / "log"
        (folder / "plugins").write_text("[].")
        (folder / "rabbitmq.conf").write_text(
            f"listeners.tcp.1 = 127.0.0.1:{self.port}\ndistribution.listener.interface = 127.0.0.1\n"
            f"default_user = beggar\ndefault_pass = {PASSWORD}\n"
        )
        self._env = os.environ | {
            "HOME": str(folder),
            "ERL_EPMD_PORT": str(mapper_port),
            "RABBITMQ_NODENAME": "rabbit@localhost",
            "RABBITMQ_DIST_PORT": str(node_port),
            "RABBITMQ_CONF_ENV_FILE": str(folder / "none"),
            "RABBITMQ_CONFIG_FILE": str(folder / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(folder / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(folder / "data"),
            "RABBITMQ_LOG_BASE": str(folder),
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "+sbwt none +sbwtdcpu none +sbwtdio none",
        }
        # Erlang would otherwise start a port mapper that outlives it.
        self._mapper = subprocess.Popen(["epmd", "-address", "127.0.0.1", "-port", str(mapper_port)])
        self.start()

    def start(self):
        with self._log.open("w") as log:
            self._server = subprocess.Popen([SERVER], env=self._env, stdout=log, stderr=log)

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            ours = psutil.Process(self._server.pid)
            for process in [ours, *ours.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self._server.wait(PATIENCE)

    def close(self):
        self.kill()
        self._mapper.kill()
        self._mapper.wait()

    def _on_channel(self, work):
        async def connected():
            async with await aio_pika.connect(self.url) as connection:
                return await work(await connection.channel())

        return asyncio.run(connected())

    def publish(self, queue, body):
        self._on_channel(lambda channel: channel.default_exchange.publish(aio_pika.Message(body), queue))

    def ready_in(self, queue):
        return self._on_channel(lambda channel: channel.get_queue(queue)).declaration_result.message_count
