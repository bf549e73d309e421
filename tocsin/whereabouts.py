"""Where the data is, so that an operator sees at the start that the settings took effect."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection


def whereabouts() -> str:
    """It names no password."""
    database, broker = connection.settings_dict, urlsplit(settings.BROKER_URL)
    place = str(settings.HOME)
    if connection.vendor == "postgresql":
        place += f" and the database {database['NAME']} on {database['HOST'] or 'this machine'}"
    if broker.hostname:
        place += f", and the broker on {broker.hostname}"
    return place
