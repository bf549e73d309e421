"""Background work: the Job table, and the Celery task that runs its rows."""
