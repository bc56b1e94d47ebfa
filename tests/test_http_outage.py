"""A server whose way to the real Neo4j is cut and mended."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from serving_support import eventually, ids, serving

from apiloom.app.editing import put_record


class Cable:
    """Relays a port of its own to Neo4j while it is plugged in."""

    def __init__(self, uri):
        self.target = (urlsplit(uri).hostname, urlsplit(uri).port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self.listener.getsockname()[1]}"
        self.plugged_in, self.ends = False, []
        threading.Thread(target=self._accept, daemon=True).start()

    def unplug(self):
        self.plugged_in = False
        for end in self.ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        while True:
            near, _ = self.listener.accept()
            if not self.plugged_in:
                near.close()
                continue
            far = socket.create_connection(self.target)
            self.ends += [near, far]
            for pair in ((near, far), (far, near)):
                threading.Thread(target=self._copy, args=pair, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65_536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


def answers_without_neo4j(server):
    assert ids(server.ask("/recommend", description="charge cards"))
    assert ids(server.get("/search", q="stripe"))[0] == "stripe"
    assert [server.request("GET", page).status_code for page in ("/?q=cards&with=twilio", "/search?q=maps")] == [
        200
    ] * 2
    refused = [server.get(path) for path in ("/services", "/services/stripe", "/stats", "/queries/statistics")]
    refused += [server.write("PUT", "/services/new", {}), server.write("POST", "/train")]
    assert {(r.status_code, r.json()["error"]["code"], r.headers["Retry-After"]) for r in refused} == {
        (503, "unavailable", "2")
    }
    eventually(lambda: server.request("GET", "/readyz").json()["neo4j"] is False)


def test_it_starts_without_neo4j_and_recovers_by_itself(shop):
    cable = Cable(shop.graph.uri)
    with serving(shop, APILOOM_NEO4J_URI=cable.uri) as server:
        for word in ("albatross", "barracuda"):
            answers_without_neo4j(server)
            put_record(shop, "service", word, {"description": f"Counts each {word}."})
            cable.plugged_in = True
            assert server.write("PUT", f"/systems/{word}", {"services": ["stripe"]}).status_code == 201
            eventually(lambda: ids(server.get("/search", q=word))[:1] == [word])  # noqa: B023
            eventually(lambda: server.get("/stats").json()["model"]["up_to_date"])
            cable.unplug()
        assert "Traceback" not in server.output
