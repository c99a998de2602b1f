"""A TCP relay on loopback that can be cut, to take a server away from its clients."""

from __future__ import annotations

import socket
import threading
from contextlib import suppress

from reference import HOST


class Relay:
    def __init__(self, port: int, target: str) -> None:
        self.address = f"{HOST}:{port}"
        self._port, self._target_port = port, int(target.rpartition(":")[2])
        self._sockets: list[socket.socket] = []
        self.restore()

    def restore(self) -> None:
        listener = socket.create_server((HOST, self._port))
        self._sockets.append(listener)
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()

    def cut(self) -> None:
        while self._sockets:
            with self._sockets.pop(0) as each, suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self, listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                self._join(listener.accept()[0])

    def _join(self, client: socket.socket) -> None:
        try:
            server = socket.create_connection((HOST, self._target_port))
        except OSError:
            return client.close()
        self._sockets += [client, server]
        for ends in ((client, server), (server, client)):
            threading.Thread(target=self._copy, args=ends, daemon=True).start()

    @staticmethod
    def _copy(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
