"""Records and helpers that tests share."""

import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from neo4j.exceptions import DriverError

from apiloom.app.editing import import_records
from apiloom.app.training import train
from apiloom.registry.drafts import Reading

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.exists(), reason="the public data sets are not here")


def service(id, description, category, provider=None, **more):
    name = id.replace("-", " ").title()
    return {"id": id, "name": name, "description": description, "categories": [category], "provider": provider, **more}


def system(id, description, category, *services, **more):
    return {
        "id": id,
        "name": id.title(),
        "description": description,
        "categories": [category],
        "services": [*services],
        **more,
    }


SHOP_RECORDS = [
    service("stripe", "Charge credit cards and take online payments.", "Payments", "Stripe"),
    service("paypal", "Accept payments from wallets and cards.", "Payments", "PayPal"),
    service("twilio", "Send SMS text messages and make phone calls.", "Messaging", "Twilio", aliases=["Twilio SMS"]),
    service("sendgrid", "Deliver transactional email.", "Messaging", "Twilio"),
    service("google-maps", "Show maps, find routes and geocode addresses.", "Mapping", "Google"),
    service("dark-sky", "Weather forecasts and rain alerts.", "Weather", status="retired"),
    system("shop", "An online shop that charges cards and emails the receipt.", "Payments", "stripe", "sendgrid"),
    system("tickets", "Sell concert tickets and text them to the buyer.", "Payments", "stripe", "twilio"),
    system("courier", "Show the courier on a map and text the customer.", "Mapping", "google-maps", "twilio"),
    system("umbrella", "Text me when rain is forecast.", "Weather", "dark-sky", "twilio"),
    system("trails", "Hiking routes on a map with the weather.", "Mapping", "google-maps", "dark-sky"),
]


def reading_of(records):
    reading = Reading()
    for line, record in enumerate(records, start=1):
        reading.add(record, f"records:{line}")
    assert not reading.problems
    return reading


def import_dicts(workspace, records, **options):
    return import_records(workspace, reading_of(records), **options)


def trained_shop(workspace):
    import_dicts(workspace, SHOP_RECORDS)
    train(workspace)
    return workspace


def query(workspace, text, **parameters):
    return [row.data() for row in workspace.graph.driver.execute_query(text, parameters).records]


def command_line(*arguments):
    return [sys.executable, "-m", "apiloom.cli.main", *map(str, arguments)]


def environment_of(workspace):
    """For a subprocess that should use this workspace."""
    settings = workspace.settings
    chosen = {"APILOOM_HOME": str(settings.home), "APILOOM_NEO4J_HEAP": settings.neo4j_heap or ""}
    if settings.neo4j_uri:
        chosen |= {"APILOOM_NEO4J_URI": settings.neo4j_uri, "APILOOM_NEO4J_PASSWORD": settings.neo4j_password}
    return os.environ | chosen


@contextmanager
def running(workspace, *arguments, **variables):
    """The real command, left running. It is killed at the end if it has not ended."""
    command = command_line(*arguments)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = environment_of(workspace) | variables
    with subprocess.Popen(command, env=environment, preexec_fn=_heed_ctrl_c, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell has its background jobs ignore it.


def read_until(process, step):
    seen = []
    for line in process.stderr:
        if step in line:
            return
        seen.append(line)
    pytest.fail(f"It ended before {step!r}:\n{''.join(seen)}")


def error_of(process):
    """The message of a command that must fail."""
    output = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "Traceback" not in output, output
    return output


@contextmanager
def holding(workspace, pattern):
    """Locks the nodes `n` of a pattern, which stops a writer at a known point."""
    session = workspace.graph.driver.session()
    try:
        session.begin_transaction().run(f"MATCH {pattern} SET n.held = true").consume()
        yield
    finally:
        with suppress(DriverError):  # A test may have killed Neo4j.
            session.close()


def blocked(workspace):
    """How many transactions wait for a lock."""
    return len(query(workspace, "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'"))


def records_file(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def service_ids(workspace):
    return {row["id"] for row in query(workspace, "MATCH (s:Service) RETURN s.id AS id")}


def limit_files(pid, size=resource.RLIM_INFINITY):
    """From now on the process's writes beyond `size` bytes fail, as on a full disk. It needs no root."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("only Linux can limit another process")
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
