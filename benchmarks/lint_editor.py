"""From an edit to its diagnostics, through `syclspec lsp`, on the largest of the real specs."""

import json
import statistics
import subprocess
import sys

from benchmarks.harness import Figure, corpus_specs, main, seconds, unit

EDITS = 21


def send(server, method, id=None, **params):
    message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})
    body = json.dumps(message).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive(server):
    header = b"".join(iter(lambda: server.stdout.readline() or b"\r\n", b"\r\n"))
    return json.loads(server.stdout.read(int(header.partition(b"Length:")[2].split()[0])))


def edit(server, uri, version, text):
    """Each edit plants another broken reference, so that an old answer cannot do."""
    changes = [{"text": f"{text}\nSee <<edit-{version}>>.\n"}]
    document = {"uri": uri, "version": version}
    send(server, "textDocument/didChange", textDocument=document, contentChanges=changes)
    while f"edit-{version}`" not in json.dumps(receive(server)):
        pass


def figures():
    path = max(corpus_specs().resolve().rglob("sycl_*"), key=lambda each: each.stat().st_size)
    uri, text = path.as_uri(), path.read_text("utf-8")
    command = [sys.executable, "-m", "syclspec", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        send(server, "initialize", 1, capabilities={}, processId=None)
        receive(server)
        document = {"uri": uri, "languageId": "asciidoc", "version": 0, "text": text}
        send(server, "textDocument/didOpen", textDocument=document)
        first = seconds(lambda: receive(server))
        times = [seconds(lambda n=n: edit(server, uri, n, text)) for n in range(1, EDITS + 1)]
    yield Figure("from opening a spec to its diagnostics, in units", first / unit())
    yield Figure(
        "from an edit to its diagnostics, median, in units",
        statistics.median(times) / unit(),
        at_most=0.05,
        detail=f"{statistics.median(times) * 1000:.0f} ms on {path.stem}",
    )


if __name__ == "__main__":
    main(figures)
