"""`syclspec lsp`, spoken to over its standard input and output."""

import json
import subprocess
import sys
from pathlib import Path
from threading import Timer
from urllib.parse import unquote, urlparse

import pytest

from support import source_block, spec_text, write_spec

FUNCTION = source_block("namespace sycl::ext::acme {\nint lane_count(const device& dev);\n}")
# A form feed and U+2028 end no line in the protocol.
BEFORE = "\ufeff" + spec_text(f"{FUNCTION}\n_Returns:_ é\x0c😀\u2028中 ").rstrip("\n")


class Client:
    def __init__(self, encoding):
        command = [sys.executable, "-m", "syclspec", "lsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        capabilities = {"general": {"positionEncodings": [encoding]}}
        self.ready = lambda: self.ask("initialize", capabilities=capabilities, processId=None)

    def tell(self, method, id=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        body = json.dumps(message | ({"id": id} if id else {})).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def next(self, is_wanted):
        while True:
            header = b"".join(iter(lambda: self.process.stdout.readline() or b"\r\n", b"\r\n"))
            length = int(header.partition(b"Content-Length:")[2].split()[0])
            if is_wanted(message := json.loads(self.process.stdout.read(length))):
                return message

    def ask(self, method, **params):
        self.tell(method, 1, **params)
        return self.next(lambda message: message.get("id") == 1)["result"]

    def open(self, uri, text):
        document = {"uri": uri, "languageId": "asciidoc", "version": 1, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)

    def diagnostics(self, uri):
        message = self.next(lambda message: message.get("params", {}).get("uri") == uri)
        return message["params"]["diagnostics"]


@pytest.fixture
def connect():
    clients = []

    def start(encoding="utf-16"):
        client = Client(encoding)
        clients.append((client, Timer(120, client.process.kill)))
        clients[-1][1].start()
        assert client.ready()["capabilities"]["positionEncoding"] == encoding
        client.tell("initialized")
        return client

    yield start
    for client, timer in clients:
        with client.process:
            client.ask("shutdown")
            client.tell("exit")
        timer.cancel()
        assert client.process.returncode == 0


@pytest.mark.parametrize(("encoding", "unit"), [("utf-8", 1), ("utf-16", 2), ("utf-32", 4)])
def test_positions_are_in_the_editors_units(connect, tmp_path, encoding, unit):
    def after(typed):
        line = BEFORE.rpartition("\n")[2] + typed
        size = len(line.encode(encoding + "-le" * (unit > 1))) // unit
        return {"line": BEFORE.count("\n"), "character": size}

    client, uri = connect(encoding), (tmp_path / "é x/sycl_ext_acme_lanes.adoc").as_uri()
    document = {"uri": uri}
    client.open(uri, (BEFORE + "`queue:wait` `dev` `d").replace("\n", "\r\n"))
    [diagnostic] = client.diagnostics(uri)
    marked = {"start": after("`"), "end": after("`queue:wait")}
    assert (diagnostic["code"], diagnostic["range"]) == ("single-colon", marked)
    link = Path(unquote(urlparse(diagnostic["codeDescription"]["href"]).path))
    assert "one colon" in link.read_text()

    context = {"diagnostics": [diagnostic]}
    [action] = client.ask(
        "textDocument/codeAction", textDocument=document, range=marked, context=context
    )
    assert action["edit"]["changes"] == {uri: [{"range": marked, "newText": "queue::wait"}]}

    on_name = after("`queue:wait` `d")
    [location] = client.ask("textDocument/definition", textDocument=document, position=on_name)
    assert location["uri"] == uri and location["range"]["start"]["character"] == 29

    end = after("`queue:wait` `dev` `d")
    [item] = client.ask("textDocument/completion", textDocument=document, position=end)["items"]
    typed = {"start": after("`queue:wait` `dev` `"), "end": end}
    assert item["textEdit"] == {"range": typed, "newText": "dev"}


def test_a_moved_file_and_odd_requests(connect, tmp_path):
    base = write_spec(tmp_path / "supported", "", "sycl_ext_acme_base")
    client, uri = connect(), base.with_name("sycl_ext_acme_lanes.adoc").as_uri()
    client.open("untitled:1", "`")
    client.open(uri, spec_text(f"See link:{base.name}[it]."))
    assert client.diagnostics(uri) == []
    for other in (uri, "untitled:1", "file:///not/open.adoc"):
        far = {"textDocument": {"uri": other}, "position": {"line": 9999, "character": 9999}}
        assert not client.ask("textDocument/hover", **far)
        assert not client.ask("textDocument/definition", **far)
        client.ask("textDocument/completion", **far)

    (tmp_path / "proposed").mkdir()
    base.rename(tmp_path / "proposed" / base.name)
    client.tell("workspace/didChangeWatchedFiles", changes=[{"uri": base.as_uri(), "type": 3}])
    assert [each["code"] for each in client.diagnostics(uri)] == ["link-moved"]
    client.tell("textDocument/didClose", textDocument={"uri": uri})
    assert client.diagnostics(uri) == []
