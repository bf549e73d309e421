"""Where the seed posts come from: a file, pasted text, or the project's own posts."""

import tempfile
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Max

from annotation import bulk
from annotation.models import Project
from annotation.reading import limits
from annotation.reading.columns import NAMES
from annotation.reading.options import Options
from annotation.reading.reader import Reader
from annotation.search import PostFilter
from jobs.problem import Problem
from monitoring.tracking.memory import MOST_SEEDS

FEW = 10  # with fewer, it misses much
MOST_UPLOADED_BYTES = 2 * limits.MB  # an upload is read within its request
_ENOUGH = 10 * MOST_SEEDS  # to have that many left without the reposts


def from_file(path: Path, options: Options | None = None, name: str = "") -> list[str]:
    options = options or Options()
    # A fault in a field that a seed does not use is no reason to refuse the file.
    unused = dict.fromkeys(NAMES.keys() - {"text"}, "")
    with Reader(path, replace(options, columns=unused | options.columns), name) as reader:
        reader.check()
        return list(deque((each.text for batch in reader.batches() for each in batch), _ENOUGH))


def from_upload(file: UploadedFile) -> list[str]:
    if (file.size or 0) > MOST_UPLOADED_BYTES:
        raise Problem(
            f"A file of seeds may have {MOST_UPLOADED_BYTES // limits.MB} MB. Some 50 posts are "
            "enough."
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(file.read())
        return from_file(path, name=file.name or "")


def from_ids(project: Project, ids: Sequence[str]) -> list[str]:
    posts = project.posts.filter(external_id__in=bulk.among(ids))
    texts = dict(posts.values_list("external_id", "text"))
    if missing := [id for id in ids if id not in texts]:
        raise Problem(f"{project} has no post with the id “{missing[0]}”.")
    return [texts[id] for id in ids]


def from_posts(project: Project, text: str = "", label: str = "") -> list[str]:
    """The newest distinct texts that have these words and this class."""
    matching = PostFilter(text=text, label=label).posts(project)
    latest = matching.values("wording").annotate(last=Max("pk")).order_by("-wording")[:MOST_SEEDS]
    posts = project.posts.filter(pk__in=[each["last"] for each in latest]).order_by("pk")
    if not (texts := list(posts.values_list("text", flat=True))):
        raise Problem(f"No post in {project} matches, so none can be a seed. Try fewer words.")
    return texts
