"""Settings, URLs, the Celery app and the `tocsin` command."""
