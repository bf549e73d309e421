"""A model as one file, to start another event's project from.

The file is a flat zip: `tocsin-model.json`, and the learner's own files, which are only data.
"""

import re
import tempfile
import uuid
import zipfile
from pathlib import Path
from typing import IO, Any

import orjson
from django.core.files import File
from django.db import transaction
from rest_framework import serializers

from annotation import classes
from annotation.models import Project
from annotation.names import name_key
from annotation.reading.sources import DAMAGE
from annotation.schemes import Entry
from jobs import service as jobs
from jobs import storage
from jobs.models import Job
from jobs.problem import Problem
from jobs.runner import Report
from learning import choices, training, versions
from learning.learners import LEARNERS
from learning.models import ModelVersion
from learning.serving import Served

FORMAT = 1
MANIFEST = "tocsin-model.json"
SUFFIX = ".tocsin-model"
LARGEST = 6 * 2**30  # bytes, unpacked: two stages of a large encoder
LARGEST_MANIFEST = 2**20
MOST_FILES = 20
_FILE_NAME = re.compile(r"[a-z0-9_-]{1,40}\.(json|safetensors)")


class _Class(serializers.Serializer):
    name = serializers.CharField(max_length=classes.LONGEST_NAME)
    description = serializers.CharField(allow_blank=True)
    keywords = serializers.CharField(allow_blank=True, max_length=1000)
    actionable = serializers.BooleanField()


class _Manifest(serializers.Serializer):
    kind = serializers.ChoiceField(list(LEARNERS))
    origin = serializers.CharField(max_length=200)
    encoder = serializers.CharField(max_length=300)
    multi_label = serializers.BooleanField()
    priorities = serializers.BooleanField()
    labels = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    rationales = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    classes = _Class(many=True, allow_empty=False)

    def validate_classes(self, listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({name_key(each["name"]) for each in listed}) < len(listed):
            raise serializers.ValidationError("Two have one name.")
        return listed


def export(version: ModelVersion, file: IO[bytes]) -> None:
    """No post goes into the file, though a model's weights do reflect what it was trained on."""
    Served.of(version).require_files()
    known = version.project.classes.in_bulk(version.class_ids)
    if len(known) < len(version.class_ids):
        raise Problem(f"{version} has another project's classes. Export a version trained from it.")
    manifest = {
        "format": FORMAT,
        "kind": version.kind,
        "origin": f"{version} of {version.project}",
        "encoder": version.settings["encoder"],
        "multi_label": version.project.multi_label,
        "priorities": version.project.priorities,
        "labels": version.data["labels"],
        "rationales": version.data["rationales"],
        "classes": [_Class(known[pk]).data for pk in version.class_ids],
    }
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
        for path in LEARNERS[version.kind].files(version.path):
            archive.write(path, path.name)


def file_name(version: ModelVersion) -> str:
    return f"{version.project.slug}-v{version.number}{SUFFIX}"


def read_manifest(file: IO[bytes]) -> dict[str, Any]:
    """What the file says of itself. This is quick, and finds most files that are no model."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES or not all(map(_is_plain, members)):
                raise ValueError
            with archive.open(MANIFEST) as member:
                fields = orjson.loads(member.read(LARGEST_MANIFEST))
        written_as = int(fields["format"])
    except (*DAMAGE, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise Problem("This is not a Tocsin model. Make one with `tocsin model export`.") from error
    if written_as > FORMAT:
        raise Problem("A newer Tocsin wrote this model. Upgrade this one to import it.")
    if sum(each.file_size for each in members) > LARGEST:
        raise Problem(f"This model unpacks to more than the limit of {LARGEST >> 30} GB.")
    manifest = _Manifest(data=fields)
    if not manifest.is_valid():
        raise Problem(f"This model's {', '.join(manifest.errors)} is damaged. Export it again.")
    return dict(manifest.validated_data)


def request(project: Project, file: IO[bytes]) -> Job:
    """Keep an uploaded model for a worker to adopt."""
    read_manifest(file)
    name = f"uploads/{uuid.uuid4().hex}{SUFFIX}"
    storage.save(name, File(file))
    return jobs.request("adopt", project.pk, key=Path(name).stem, upload=name)


def run(job: Job, report: Report) -> dict[str, Any]:
    project = Project.objects.get(pk=job.project_id)
    upload = job.params["upload"]
    try:
        with storage.local_file(upload).open("rb") as file:
            version = adopt(project, file, report)
    except Problem:
        storage.delete(upload)  # after any other failure the job may run again, and need it
        raise
    storage.delete(upload)
    return {"version": version.number, "live": True, "note": version.note}


def adopt(project: Project, file: IO[bytes], report: Report) -> ModelVersion:
    """Make the model in this file live.

    A project with no classes takes the model's. If the classes differ, the model is kept as the
    starting point, and a version with the project's classes is trained from it at once.
    """
    report("Checking the model", 0)
    manifest = read_manifest(file)
    learner = LEARNERS[manifest["kind"]]
    if not learner.explains:  # it holds no encoder, and would have the one that it names loaded
        choices.allowed_encoder(project, manifest["encoder"])
    entries = [Entry(**each) for each in manifest["classes"]]
    ours = {name_key(each.name) for each in project.active_classes()}
    theirs = [name_key(each.name) for each in entries]
    fits = not ours or (ours == set(theirs) and project.multi_label == manifest["multi_label"])
    if not fits and not learner.explains:
        raise Problem(
            f"A quick model serves only its own classes ({', '.join(e.name for e in entries)}). "
            "Import it into a new project, or import a FAC-BERT, which carries over."
        )

    with versions.draft_folder() as folder, tempfile.TemporaryDirectory(dir=folder.parent) as raw:
        _unpack(file, Path(raw))
        learner.rebuild(Path(raw), folder)
        version = ModelVersion(
            project=project,
            kind=manifest["kind"],
            origin=ModelVersion.Origin.IMPORTED,
            note=f"Imported from {manifest['origin']}.",
            folder=folder.name,
            settings={"encoder": manifest["encoder"]},
            data={"labels": manifest["labels"], "rationales": manifest["rationales"]},
            revision=0,  # it has seen none of this project's labels
        )
        _try_out(version, len(entries))
        report("Saving the model", 0.1)
        with transaction.atomic():
            if not ours:
                classes.ensure(project, entries)
                project.multi_label = manifest["multi_label"]
                project.priorities |= manifest["priorities"]
                project.save(update_fields=["multi_label", "priorities"])
            known = classes.by_name(project)
            version.class_ids = tuple(known[key].pk if key in known else 0 for key in theirs)
            versions.add(version, go_live=fits)
    if fits:
        return version
    return training.train(project, training.Options(kind=version.kind), report)


def _is_plain(member: zipfile.ZipInfo) -> bool:
    """Its name leads nowhere, and it unpacks piece by piece: bzip2 and LZMA take it all at once."""
    packed_plainly = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return (
        packed_plainly and member.header_offset >= 0 and bool(_FILE_NAME.fullmatch(member.filename))
    )


def _unpack(file: IO[bytes], folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            archive.extractall(folder, set(archive.namelist()) - {MANIFEST})
    except (*DAMAGE, RuntimeError, ValueError) as error:
        raise Problem(f"This model file is damaged ({error}). Copy it again.") from error


def _try_out(version: ModelVersion, class_count: int) -> None:
    try:
        [reading] = LEARNERS[version.kind].load(version, False).read([("bridge", "down")])
    except Problem:
        raise
    except Exception as error:  # whatever a reader of a damaged file raises
        raise Problem("This model's files are damaged. Export it again.") from error
    if len(reading.scores) != class_count or not all(0 <= each <= 1 for each in reading.scores):
        raise Problem("This model's files don't match its classes. Export it again.")
