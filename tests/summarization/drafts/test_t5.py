"""A tiny T5, which is taught on the spot to write one text whatever it reads."""

import pytest

from jobs.problem import Problem

TAUGHT = "the bridge is down . two homes are lost ."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["<pad>", "</s>", "<unk>", *dict.fromkeys(TAUGHT.split())]
    ids = {word: index for index, word in enumerate(words)}
    cutter = Tokenizer(models.WordLevel(ids, unk_token="<unk>"))
    cutter.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=cutter, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(
        vocab_size=len(ids), dropout_rate=0, decoder_start_token_id=0, **sizes
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = transformers.T5ForConditionalGeneration(config)
        optimizer = torch.optim.Adam(model.parameters(), 0.01)
        taught = torch.tensor([[*map(ids.get, TAUGHT.split()), ids["</s>"]]] * 4)
        for _ in range(100):
            optimizer.zero_grad()
            model(torch.randint(2, len(ids), (4, 8)), labels=taught).loss.backward()
            optimizer.step()
    path = tmp_path_factory.mktemp("t5")
    model.save_pretrained(path)
    tokenizer.save_pretrained(path)
    return path


def test_it_writes_whole_sentences_and_leaves_out_one_that_was_cut_short(folder, monkeypatch):
    from summarization.drafts import t5

    writer, shares = t5.T5(str(folder)), []
    assert writer.write("the bridge is down", shares.append) == TAUGHT.replace(" .", ".")
    assert writer.embed(["the bridge", "two homes are lost"]).shape == (2, 32)

    monkeypatch.setattr(t5, "LONGEST", 8)
    shares.clear()
    assert writer.write("the bridge is down", shares.append) == "the bridge is down."
    assert shares == [piece / 8 for piece in range(8)]


def test_weights_that_are_not_safetensors_are_refused(folder, tmp_path):
    from summarization.drafts import t5

    for file in folder.iterdir():
        name = "pytorch_model.bin" if file.suffix == ".safetensors" else file.name
        (tmp_path / name).write_bytes(file.read_bytes())

    with pytest.raises(Problem, match=r"safetensors.*tocsin encoders fetch"):
        t5.T5(str(tmp_path))
