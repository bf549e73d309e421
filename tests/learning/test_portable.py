import io
import zipfile

import orjson
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import ingest, projects
from annotation.schemes import Entry
from jobs.problem import Problem
from jobs.runner import silent
from learning import portable, predictions, serving, training
from tests import story

TEXTS = ["RT @radio: bridge collapsed in Orlo", "need clean water"]


def exported(project, **options):
    ingest.store(project, story.records(30))
    portable.export(
        training.train(project, training.Options(**options), silent), file := io.BytesIO()
    )
    return file


def rewritten(file, changes):
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(copy := io.BytesIO(), "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, content)
    return copy


def read(project):
    return list(predictions.for_texts(serving.live(project), TEXTS))


@pytest.mark.parametrize("kind", ["fac-bert", "quick"])
def test_a_model_file_predicts_the_same_in_a_new_project(learnable, manager, api, work, kind):
    exported(learnable, kind=kind, epochs=1)
    client = api(manager)
    content = client.get("/api/projects/flood/models/1/file/").getvalue()
    fresh = projects.create("Storm", manager.user)
    upload = {"file": SimpleUploadedFile("flood.tocsin-model", content)}
    client.post("/api/projects/storm/models/", upload, format="multipart")
    work("adopt")
    for ours, theirs in zip(read(fresh), read(learnable), strict=True):
        assert ours == theirs | {"scores": pytest.approx(theirs["scores"], abs=1e-3)}


def test_with_other_classes_a_model_is_the_start_of_the_projects_own(learnable, manager):
    file = exported(learnable, epochs=1)
    fresh = projects.create("Storm", manager.user, [Entry("Damage"), Entry("looting")])
    version = portable.adopt(fresh, file, silent)
    assert (version.number, version.live, version.settings["started_from"]) == (2, True, 1)
    assert list(read(fresh)[0]["scores"]) == ["Damage", "looting"]
    assert [each["rationales"] for each in read(fresh)] == [
        e["rationales"] for e in read(learnable)
    ]


def test_a_file_that_is_no_whole_model_is_refused_and_changes_nothing(learnable, manager, settings):
    file = exported(learnable, kind="quick")
    with zipfile.ZipFile(file) as archive:
        manifest = orjson.loads(archive.read(portable.MANIFEST))
        others = [name for name in archive.namelist() if name != portable.MANIFEST]

    def saying(**fields):
        return rewritten(file, {portable.MANIFEST: orjson.dumps(manifest | fields)})

    fresh = projects.create("Storm", manager.user)
    for broken, cause in [
        (io.BytesIO(b"text"), "not a Tocsin model"),
        (io.BytesIO(file.getvalue()[:-99]), "not a Tocsin model"),
        (saying(format=99), "newer Tocsin"),
        (saying(classes=[]), "classes is damaged"),
        (saying(classes=manifest["classes"][:2]), "don't match"),
        (saying(encoder="stranger/encoder"), "not allowed"),
        (rewritten(file, dict.fromkeys(others, b"junk")), "Export it again"),
    ]:
        with pytest.raises(Problem, match=cause):
            portable.adopt(fresh, broken, silent)
    assert not fresh.versions.exists()
    assert not fresh.classes.exists()


def test_a_model_file_writes_nothing_outside_its_folder(learnable, manager, settings):
    file = rewritten(exported(learnable, kind="quick"), {"../../../out.json": b"{}", "a.py": b""})
    version = portable.adopt(projects.create("Storm", manager.user), file, silent)
    assert [path.parent for path in settings.HOME.rglob("out.json")] == [version.path]
    assert not list(version.path.glob("*.py"))
