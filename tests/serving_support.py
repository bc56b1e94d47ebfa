"""The real `apiloom serve` in a subprocess, on a free port of this machine."""

import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager

import jsonschema_rs
import psutil
import requests
from support import command_line, environment_of

ADMIN_KEY = "test-admin-key"
ADMIN = {"Authorization": f"Bearer {ADMIN_KEY}"}


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log
        self.url = eventually(self._address, seconds=120)

    def _address(self):
        assert self.process.poll() is None, self.output
        return (found := re.search(r"Serving on (\S+)", self.output)) and found[1]

    @property
    def output(self):
        with open(self._log) as log:
            return log.read()

    def follower(self):
        (only,) = (child for child in psutil.Process(self.process.pid).children() if os.getpgid(child.pid) == child.pid)
        return only

    def process_of(self, task):
        children = psutil.Process(self.process.pid).children
        return eventually(lambda: [child for child in children(True) if task["id"] in command_of(child)])[0]

    def request(self, method, path, **options):
        """Each on a new connection, so that they spread over the workers."""
        return requests.request(method, self.url + path, timeout=60, **options)

    def get(self, path, **parameters):
        return self.request("GET", f"/api/v1{path}", params=parameters)

    def ask(self, path, **body):
        return self.request("POST", f"/api/v1{path}", json=body)

    def write(self, method, path, body=None):
        return self.request(method, f"/api/v1{path}", json=body, headers=ADMIN)


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


@contextmanager
def serving(workspace, *arguments, **variables):
    command = command_line("serve", "--port", "0", "--workers", "2", *arguments)
    environment = environment_of(workspace) | {"APILOOM_ADMIN_KEY": ADMIN_KEY} | variables
    with tempfile.NamedTemporaryFile("a") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            yield Server(process, log.name)
        finally:
            process.terminate()
            process.wait(60)


def eventually(check, seconds=60):
    """What `check` gives as soon as that is true."""
    deadline = time.monotonic() + seconds
    while not (outcome := check()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return outcome


def ids(response):
    assert response.status_code == 200, response.text
    return [result["id"] for result in response.json()["results"]]


def matches_document(server, template, response):
    """Checks a response against the OpenAPI document, and gives its body."""
    document = server.request("GET", "/openapi.json").json()
    described = document["paths"][f"/api/v1{template}"][response.request.method.lower()]["responses"]
    schema = described[str(response.status_code)]["content"]["application/json"]["schema"]
    jsonschema_rs.validate(schema | {"components": document["components"]}, response.json())
    return response.json()
