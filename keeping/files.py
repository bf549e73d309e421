"""The files in Django's storage that rows name. Backups take these, and deleting removes them."""

import re
from typing import Any, NamedTuple

from django.core.files.storage import default_storage
from django.db import models

from jobs import storage
from jobs.models import Job
from keeping.schema import Tables

_PLAIN = re.compile(r"\w+(/\w[\w.-]*)+/?", re.ASCII)


class Named(NamedTuple):
    """For as long as rows give the same one, the files that it stands for stay as they are."""

    path: str  # a file, or a folder if it ends in a slash
    state: tuple[Any, ...] = ()

    def stored(self) -> list[str]:
        if self.path.endswith("/"):
            return list(filter(is_plain, storage.walk(self.path)))  # without a desktop's litter
        return [self.path] if default_storage.exists(self.path) else []


def named(tables: Tables, project_id: int | None = None) -> set[Named]:
    def rows(table: str, *fields: str, **conditions: Any) -> list[tuple[Any, ...]]:
        if project_id:
            conditions["project_id"] = project_id
        found = tables[table]._base_manager.filter(**conditions).order_by()
        return list(found.values_list(*fields))

    found = {
        Named(name, (table, pk))
        for table, model in tables.items()
        for field in model._meta.concrete_fields
        if isinstance(field, models.FileField) and (not project_id or hasattr(model, "project"))
        for pk, name in rows(table, "pk", field.name)
        if name
    }
    found |= {
        Named(f"models/{each}/") for [each] in rows("learning_modelversion", "folder") if each
    }
    # A replay's upload is whole once it is due, and its script once it has a cursor.
    replays = rows("monitoring_source", "pk", "due_at", "cursor", kind="replay")
    for pk, due_at, cursor in replays:
        found.add(Named(f"replays/{pk}/", (bool(due_at), bool(cursor), cursor.get("script"))))
    waiting = rows("jobs_job", "params", state__in=Job.ACTIVE, params__has_key="upload")
    found |= {Named(str(params["upload"])) for [params] in waiting}
    loading = rows("jobs_job", "params", state__in=Job.ACTIVE, kind="gazetteer")
    return found | {Named(str(name)) for [params] in loading for name, _ in params["files"]}


def is_plain(path: str) -> bool:
    """Whether it stays inside the storage, on every system."""
    return bool(_PLAIN.fullmatch(path))
