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
from learning.neural import architecture
from tests import story

TEXTS = ["RT @radio: bridge collapsed in Orlo", "need clean water"]
STRAYS = [
    "../../../out.json",
    "..\\out.json",
    "a/b.json",
    "a.py",
    "first.onnx",
    "a" * 300 + ".json",
]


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
    as_zip = {"Accept": "application/zip"}
    content = client.get("/api/projects/flood/models/1/file/", headers=as_zip).getvalue()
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
        (saying(classes=manifest["classes"][:1] * 3), "classes is damaged"),
        *[(rewritten(file, {name: b"{}"}), "not a Tocsin model") for name in STRAYS],
        (saying(encoder="stranger/encoder"), "not allowed"),
        (rewritten(file, dict.fromkeys(others, b"junk")), "Export it again"),
    ]:
        with pytest.raises(Problem, match=cause):
            portable.adopt(fresh, broken, silent)
    assert not fresh.versions.exists()
    assert not fresh.classes.exists()
    assert not list(settings.HOME.rglob("*out.json"))


def test_an_encoders_configuration_can_name_no_code_wherever_it_came_from(tmp_path):
    def kept(**config):
        (tmp_path / "encoder.json").write_bytes(orjson.dumps(config))
        return architecture.read(tmp_path)

    code = {"auto_map": {"AutoModel": "stranger/repo--a.B"}, "attn_implementation": "stranger/repo"}
    plain = {"model_type": "bert", "hidden_size": 8}
    assert kept(**plain, **code, quantization_config={}) == plain
    assert kept(model_type="esm", esmfold_config=code) == {"model_type": "esm"}
    for hostile in [
        {"model_type": "timm_wrapper"},
        {"model_type": "mra"},
        {"model_type": "funnel", "block_sizes": [10**6]},
    ]:
        with pytest.raises(Problem):
            kept(**hostile)
