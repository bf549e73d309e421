import io
import shutil
import zipfile

import pytest
from huggingface_hub import constants

from jobs.problem import Problem
from learning import carrying
from learning.encoders import hub


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return tmp_path / "cache"


def test_a_carried_encoder_loads_by_its_name_with_no_network(encoder, tmp_path, cache):
    snapshot = shutil.copytree(encoder, tmp_path / "models--team--tiny" / "snapshots" / ("a" * 40))
    carrying.pack([snapshot], file := io.BytesIO())
    assert carrying.unpack(file) == ["team/tiny"]
    assert hub.locate("team/tiny").is_relative_to(cache)


@pytest.mark.parametrize("name", ["../token", f"models--a--b/snapshots/{'a' * 40}/code.py"])
def test_a_file_with_anything_else_in_it_installs_nothing(cache, name):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("models--a--b/refs/main", "a" * 40)
        archive.writestr(name, "")
    with pytest.raises(Problem, match="not a whole file of encoders"):
        carrying.unpack(file)
    assert not cache.exists()
