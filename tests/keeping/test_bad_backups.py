"""Files that are damaged, or made to do harm, get a plain message and change nothing."""

import sqlite3
import zipfile
from contextlib import closing

import onnx
import orjson
import pytest
from django.db import connection

from jobs import troubles
from jobs.problem import Problem
from keeping.backups import archive, restoring

WEIGHTS = "models/of1v1/first.safetensors"


class Tampered:
    """A backup's members, to be changed and packed again."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as packed:
            self.members = {name: packed.read(name) for name in packed.namelist()}
        self.manifest = orjson.loads(self.members[archive.MANIFEST])
        self.packing = zipfile.ZIP_DEFLATED

    def set(self, table, column, value):
        """In its first row."""
        first, rest = self.members[archive.table_member(table)].split(b"\n", 1)
        row = orjson.loads(first)
        row[self.manifest["tables"][table]["columns"].index(column)] = value
        self.members[archive.table_member(table)] = orjson.dumps(row) + b"\n" + rest

    def add_file(self, path, content=b"harm"):
        self.manifest["files"][path], self.members[f"files/{path}"] = f"files/{path}", content

    def save(self, path):
        with zipfile.ZipFile(path, "w", self.packing, compresslevel=1) as packed:
            for name, content in (
                self.members | {archive.MANIFEST: orjson.dumps(self.manifest)}
            ).items():
                packed.writestr(name, content)
        return path


def prying_graph():
    weights = onnx.TensorProto(name="w", data_location=onnx.TensorProto.EXTERNAL)
    weights.external_data.add(key="location", value="../../../secret-key")
    return onnx.ModelProto(graph=onnx.GraphProto(initializer=[weights])).SerializeToString()


@pytest.fixture
def refused(home, unmigrated, tmp_path):
    """`refused(path)` is the message, once it is shown that no file has changed or appeared."""

    def contents():
        connection.close()
        with closing(sqlite3.connect(home / "tocsin.sqlite3")) as database:
            rows = list(database.iterdump())
        files = (each for each in tmp_path.rglob("*") if each.is_file())
        others = (each for each in files if each.name != "tocsin.sqlite3")
        return rows, {each: each.read_bytes() for each in others if each.parent.name != "backups"}

    def attempt(path):
        before = contents()
        with pytest.raises(Problem) as raised:
            restoring.restore(path, replace=True)
        assert contents() == before
        return str(raised.value)

    return attempt


def replace_weights_and_encoder(it):
    it.add_file(WEIGHTS, b"other weights")
    it.add_file("models/of1v1/more.json")
    it.set("annotation_project", "encoder", "stranger/encoder")


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda it: it.manifest.update(format=2), "from a newer release"),
        (lambda it: it.manifest["migrations"].append("annotation.0099_x"), "from a newer release"),
        (lambda it: it.manifest.update(tables=[]), "no usable tables"),
        (lambda it: it.manifest["tables"]["jobs_job"]["columns"].append('"; DROP'), "not the ones"),
        (lambda it: it.members.pop("tables/annotation_post.jsonl"), "is missing"),
        (lambda it: setattr(it, "packing", zipfile.ZIP_BZIP2), "packed anew"),
        (
            lambda it: it.members.update({"tables/jobs_job.jsonl": b" " * (34 << 20)}),
            "does not end",
        ),
        (lambda it: it.members.update({"tables/annotation_flag.jsonl": b""}), "has 0 of its 1"),
        (lambda it: it.set("annotation_post", "wording_id", 999), "invalid foreign key"),
        (lambda it: it.set("annotation_post", "created_at", 7), "is damaged"),
        (lambda it: it.add_file("models/of1v1/../../../../harm"), "outside the data folder"),
        (lambda it: it.add_file("uploads/unasked"), "nothing in it uses"),
        (lambda it: it.set("learning_modelversion", "folder", "../.."), "outside the data folder"),
        (lambda it: it.set("annotation_import", "file", "/harm/x"), "outside the data folder"),
        (lambda it: it.add_file("models/of1v1/a.onnx", prying_graph()), "not one that Tocsin"),
        (replace_weights_and_encoder, "add it to TOCSIN_ENCODERS"),
    ],
)
def test_one_that_was_tampered_with(backup, refused, tmp_path, tamper, message):
    tamper(tampered := Tampered(backup))
    assert message in refused(tampered.save(tmp_path / "bad.zip"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda whole: b"", "is not a Tocsin backup"),
        (lambda whole: whole[: len(whole) // 2], "it is cut short"),
        (lambda whole: whole[:500] + whole[1500:], "is damaged"),
        (lambda whole: whole.replace(b"weights", b"weighty"), "Bad CRC"),
    ],
)
def test_one_that_was_damaged_on_its_way(backup, refused, tmp_path, spoil, message):
    (tmp_path / "bad.zip").write_bytes(spoil(backup.read_bytes()))
    assert message in refused(tmp_path / "bad.zip")


def test_one_that_unpacks_to_more_than_the_disk_has(backup, refused, tmp_path, monkeypatch):
    monkeypatch.setattr(troubles, "free_bytes", lambda: 5 << 20)
    (tampered := Tampered(backup)).add_file(WEIGHTS, bytes(6 << 20))
    assert "unpacks to 6." in refused(tampered.save(tmp_path / "bad.zip"))
