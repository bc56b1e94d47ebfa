"""Records and helpers that tests share."""

import os
from pathlib import Path

import pytest

from apiloom.app.editing import import_records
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


def query(workspace, text, **parameters):
    return [row.data() for row in workspace.graph.driver.execute_query(text, parameters).records]


def environment_of(workspace):
    """For a subprocess that should use this workspace."""
    settings = workspace.settings
    chosen = {"APILOOM_HOME": str(settings.home)}
    if settings.neo4j_uri:
        chosen |= {"APILOOM_NEO4J_URI": settings.neo4j_uri, "APILOOM_NEO4J_PASSWORD": settings.neo4j_password}
    return os.environ | chosen
