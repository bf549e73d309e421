import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.problem import Problem
from learning import encoders, neural
from learning.encoders import hub, pretrained
from learning.encoders.pieces import size
from learning.interface import ClassInfo, Dataset, Example
from tests import tiny_encoder

TEXTS = [("bridge", "down"), ("we", "need", "clean", "water", "now!"), ("地", "🌊"), ()]


@pytest.fixture(scope="module")
def cutter(encoder):
    return pretrained.load(encoder)[1]


@pytest.fixture
def bertweet(tmp_path):
    """An encoder with BERTweet's architecture and its kind of tokenizer files."""
    pieces = ["water", "wa@@", "ter", "w@@", "a@@", "t@@", "e@@", "r@@", "a", "s", "*"]
    (tmp_path / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    merges = ["w a", "t e", "te r</w>", "wa ter</w>"]
    (tmp_path / "bpe.codes").write_text("".join(f"{merge} 1\n" for merge in merges))
    config = transformers.RobertaConfig(
        vocab_size=len(pieces) + 5,
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=130,
        tokenizer_class="BertweetTokenizer",
    )
    transformers.RobertaModel(config).save_pretrained(tmp_path)
    return str(tmp_path)


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "mpnet", "xlm-roberta"])
def test_vectors_are_the_encoders_mean_pooled_ones_whatever_the_padding(architecture, tmp_path):
    name = str(tiny_encoder.build(tmp_path / "encoder"))
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=1500, hidden_size=32, num_hidden_layers=1, num_attention_heads=2
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    encoder = transformers.AutoModel.from_pretrained(name)
    for text, vector in zip(TEXTS, encoders.embedder(name, tmp_path)(TEXTS), strict=True):
        with torch.no_grad():
            states = encoder(tokenizer.encode(" ".join(text) or "*", return_tensors="pt"))[0][0]
        expected = torch.nn.functional.normalize(states.mean(dim=0), dim=0).numpy()
        assert vector == pytest.approx(expected, abs=0.005)


def test_the_end_of_a_long_text_counts_and_no_text_gives_no_row(encoder, tmp_path):
    embed = encoders.embedder(encoder, tmp_path)
    one, other = embed([("up",) * 200 + (word,) * 100 for word in ("flood", "fire")])
    assert one @ other < 0.95
    assert embed([]).shape == (0, 32)


def test_once_cached_an_embedder_needs_no_torch(encoder, tmp_path):
    encoders.embedder(encoder, tmp_path)
    script = (
        "import sys, pathlib, learning.encoders as encoders;"
        "print(encoders.embedder(sys.argv[1], pathlib.Path(sys.argv[2]))([('a',)]).shape,"
        "'torch' in sys.modules)"
    )
    command, root = [sys.executable, "-c", script, encoder, tmp_path], Path(__file__).parents[2]
    assert subprocess.check_output(command, cwd=root, text=True) == "(1, 32) False\n"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(min_size=1, max_size=60), min_size=1, max_size=20), st.integers(1, 40))
def test_windows_hold_every_word_in_order_and_fit_the_encoder(cutter, words, repeats):
    windows = cutter.windows(tuple(words * repeats))
    assert list(chain.from_iterable(windows)) == [cutter.cut(word) for word in words * repeats]
    assert all(0 < size(window) <= cutter.room and all(window) for window in windows)


def test_a_post_cannot_spell_a_special_piece(cutter):
    assert not set(cutter.cut("[SEP]")) & set(cutter.frame.after)


def test_bertweets_kind_of_tokenizer_cuts_as_in_transformers(bertweet):
    slow = transformers.BertweetTokenizer.from_pretrained(bertweet)
    text = ("water", "waters", "later", "a", "tea", "*")
    cutter = pretrained.load(bertweet)[1]
    assert cutter.batch(cutter.windows(text)).pieces[0].tolist() == slow.encode(" ".join(text))


def test_bertweets_kind_of_encoder_trains_and_serves(bertweet, tmp_path):
    train = [Example(("a", "water"), (0,), (1,)), Example(("a", "s"), (1,), (1,))] * 10
    data = Dataset([ClassInfo("flood"), ClassInfo("other")], train)
    neural.train("fac-bert", data, neural.Settings(bertweet, epochs=5), tmp_path / "m", print)
    readings = neural.load(tmp_path / "m").read([("a", "water"), ("a", "s"), ("water",) * 300])
    assert [reading.classes for reading in readings[:2]] == [(0,), (1,)]
    assert np.isfinite(readings[2].attention).sum() == 300


def test_an_encoder_that_cannot_be_downloaded_says_what_to_do(monkeypatch, tmp_path):
    def unreachable(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", unreachable)
    monkeypatch.setattr(huggingface_hub, "model_info", unreachable)
    with pytest.raises(Problem, match=r"some/encoder .* copy its files into a folder"):
        encoders.embedder("some/encoder", tmp_path)
    assert not any(path.is_dir() for path in tmp_path.iterdir())


def test_a_downloaded_encoder_is_found_without_the_network(encoder, monkeypatch):
    def cached(_, allow_patterns, local_files_only):
        assert local_files_only
        return encoder

    monkeypatch.setattr(huggingface_hub, "snapshot_download", cached)
    assert hub.locate("some/encoder") == Path(encoder)


def test_pickled_or_broken_weights_are_refused(tmp_path):
    weights = tiny_encoder.build(tmp_path) / "model.safetensors"
    weights.write_bytes(b"cut short")
    with pytest.raises(Problem, match="can't be read"):
        pretrained.load(str(tmp_path))
    weights.rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(Problem, match="safetensors format"):
        pretrained.load(str(tmp_path))


def test_an_export_that_was_removed_is_made_again_by_a_process_that_holds_it(encoder, tmp_path):
    encoders.embedder(encoder, tmp_path / "cache")
    shutil.rmtree(tmp_path / "cache")
    encoders.embedder(encoder, tmp_path / "cache")
    assert encoders.is_exported(encoder, tmp_path / "cache")
