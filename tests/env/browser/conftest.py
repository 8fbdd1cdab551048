"""A small site on loopback with the habits of the real application, and a way to drive a window on it."""

import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from browsergym.utils.obs import flatten_axtree_to_str
from jinja2 import Environment, FileSystemLoader

from compbench.env.actions import parse
from compbench.env.browser.window import Window

PAGES = Environment(loader=FileSystemLoader(Path(__file__).parent / "site"), autoescape=True)


class Site(BaseHTTPRequestHandler):
    """Serves site/<name>.html at /<name>, after `delay` seconds if the query asks for it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.requests.append(self.path)
        time.sleep(float(query.get("delay", 0)))
        name = f"{url.path[1:]}.html"
        if name in PAGES.list_templates():
            self.answer(200, PAGES.get_template(name).render(query=query, cookie=self.headers["Cookie"]))
        elif url.path == "/nothing":
            self.answer(204, "")
        else:
            self.answer(404, "<title>Missing</title><h1>No such page</h1>")

    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.answer(303, "", Location=f"/echo?{form}")

    def answer(self, status, body, **headers):
        self.send_response(status)
        headers |= {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body.encode())}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


class Visitor:
    """Acts and reads as an agent does. In an action, {Save} stands for the bid of the element named Save."""

    def __init__(self, window, mode="text"):
        self.window = window
        self.mode = mode
        self.look()

    def look(self):
        self.observation = self.window.observe(self.mode)
        self.text = flatten_axtree_to_str(self.observation["axtree_object"])
        self.url = self.observation["url"]

    def node(self, name):
        nodes = self.observation["axtree_object"]["nodes"]
        named = [node for node in nodes if node.get("name", {}).get("value", "").strip() == name]
        return next(node for node in named if "browsergym_id" in node)

    def value(self, name):
        return self.node(name).get("value", {}).get("value", "")

    def spell_out(self, action):
        return re.sub(r"\{(.+?)\}", lambda name: repr(self.node(name[1])["browsergym_id"]), action)

    def do(self, *actions):
        for action in actions:
            try:
                self.window.act(parse(self.spell_out(action)))
            finally:
                self.look()
        return self


@pytest.fixture(scope="session")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def open_window(site):
    windows = []

    def open_window(path, cookies=None, **options):
        windows.append(Window(site.server_port, path, cookies=cookies or {}, **options))
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def visit(open_window):
    return lambda path, mode="text", **options: Visitor(open_window(path, **options), mode)
