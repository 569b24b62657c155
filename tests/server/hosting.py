"""A hosted game, and a plain HTTP client for it. All of it is on loopback."""

import json
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from threading import Thread
from typing import NamedTuple
from urllib.parse import urlsplit

from marchland.formats import game
from marchland.render import phone_map
from marchland.server.saving import GameFile
from marchland.server.web_server import Server


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: dict

    @property
    def json(self):
        assert self.status == 200, self.body
        return json.loads(self.body)

    @property
    def text(self):
        return self.body.decode()


def request(url, body=None, headers=None, timeout=30):
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    body = json.dumps(body) if isinstance(body, dict) else body
    with closing(HTTPConnection(parts.netloc, timeout=timeout)) as connection:
        path = f"{parts.path}?{parts.query}" if parts.query else parts.path
        data = body.encode() if isinstance(body, str) else body
        connection.request("GET" if body is None else "POST", path, data, headers or {})
        response = connection.getresponse()
        return Answer(response.status, response.read(), dict(response.headers))


class Phone:
    """Does what the page does."""

    def __init__(self, link):
        self.link = link

    def get(self, path, **options):
        return request(f"{self.link}/{path}", **options)

    @property
    def view(self):
        return self.get("view").json

    def post(self, action, **fields):
        seat = self.view["seat"]
        return self.get(action, body={"phase": seat.get("phase", ""), "version": seat["version"]} | fields)

    def pick(self, *picks):
        """Follow places or labels to an order."""
        path, choices = [], self.view["seat"]["sheets"][0]["choices"]
        for pick in picks:
            options = choices["options"]
            path.append(next(n for n, each in enumerate(options) if pick == (each["at"] or each["label"])))
            choices = self.post("choose" if options[path[-1]]["last"] else "choices", path=path).json
        return choices


class Hosted(NamedTuple):
    path: object
    server: Server
    store: GameFile
    phones: dict
    said: list

    @property
    def saved(self):
        return game.read(self.path)


@contextmanager
def hosted(session, path, invitation=None):
    game.write(session, path)
    store, said = GameFile(path), []
    server = Server(store.controller, store, phone_map, ("127.0.0.1", 0), said.append, invitation)
    with store.saving():
        for seat in (people := store.controller.permissions.people):
            store.controller.make_link(seat)
    (thread := Thread(target=server.run)).start()
    try:
        yield Hosted(path, server, store, {seat: Phone(server.link(seat)) for seat in people}, said)
    finally:
        server.stop()
        thread.join()


@contextmanager
def serving(path, *options):
    """`marchland serve` in a process of its own, and its links."""
    command = [sys.executable, "-m", "marchland", "serve", str(path), "--json", *map(str, options)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A suite that runs in a shell's background ignores Ctrl+C, and its children would too.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, **pipes, text=True, preexec_fn=heed_ctrl_c) as process:
        try:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            yield process, json.loads(line)["seats"]
        finally:
            process.kill()
