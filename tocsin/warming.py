"""What a web process does at its start, so that no visitor waits for it."""

import gc
import threading
from importlib import import_module

from django.db import connection

from annotation.models import Post
from learning import serving
from monitoring.search import finding


def warm_up() -> None:
    import_module("tocsin.urls")  # and with it every view
    # Otherwise each full collection goes through all that was imported, in the midst of a request.
    gc.freeze()
    threading.Thread(target=_load_models, daemon=True).start()


def _load_models() -> None:
    """Those of the project that got the newest post."""
    try:
        if newest := Post.objects.order_by("pk").last():
            finding.prepare(newest.project)
            if (served := serving.answering(newest.project)) and served.explains:
                served.read([()])
    finally:
        connection.close()
