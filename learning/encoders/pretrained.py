"""Opens a pretrained encoder from Hugging Face or a folder: only safetensors, no remote code."""

from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from jobs.problem import Problem
from learning.encoders.hub import locate
from learning.encoders.pieces import Cutter, Frame

_WINDOW = 128  # attention's cost grows with the square of this, and few posts are longer

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load(name: str, layers: int | None = None) -> tuple[Any, Cutter]:
    """The encoder, with at most that many of its lowest layers, and its cutter."""
    folder = locate(name)
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if layers and layers < config.num_hidden_layers:
            config.num_hidden_layers = layers
        encoder = transformers.AutoModel.from_pretrained(
            folder,
            config=config,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # each file's reader has error types of its own
        raise Problem(
            f"The encoder {name} can't be read ({first_line(error)}). "
            "Choose a BERT-like encoder whose files are complete."
        ) from error
    return encoder, _cutter(name, tokenizer, config)


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__


def _cutter(name: str, tokenizer: Any, config: Any) -> Cutter:
    if tokenizer.is_fast:
        backend = tokenizer.backend_tokenizer
    elif hasattr(tokenizer, "bpe_ranks"):
        backend = _from_fastbpe(tokenizer)
    else:
        raise Problem(f"The encoder {name} has no tokenizer.json. Choose one that has.")
    bare, framed = tokenizer.encode("a", add_special_tokens=False), tokenizer.encode("a")
    start = framed.index(bare[0])
    # RoBERTa and its kin keep their first two positions for padding.
    positions = getattr(config, "max_position_embeddings", _WINDOW + 2) - 2
    frame = Frame(
        before=framed[:start],
        after=framed[start + len(bare) :],
        unknown=tokenizer.unk_token_id or 0,
        vocabulary=min(config.vocab_size, len(tokenizer)),
        window=min(_WINDOW, positions),
    )
    return Cutter(backend, frame)


def _from_fastbpe(slow: Any) -> Tokenizer:
    """BERTweet's kind of tokenizer, which runs only inside transformers, as one that runs alone.

    It marks the pieces that a word goes on after ("@@"), where `tokenizers` marks the last one.
    """
    vocabulary = {
        piece.removesuffix("@@") if piece.endswith("@@") else f"{piece}</w>": index
        for piece, index in slow.get_vocab().items()
    }
    merges = [pair for pair in slow.bpe_ranks if len(pair) == 2]
    # A merge may pass through a piece that has no vector. Cutter reads its id as unknown.
    passing = {piece for left, right in merges for piece in (left, right, left + right)}
    for index, piece in enumerate(sorted(passing - vocabulary.keys()), start=len(slow)):
        vocabulary[piece] = index
    model = models.BPE(
        vocabulary, merges, unk_token=f"{slow.unk_token}</w>", end_of_word_suffix="</w>"
    )
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer
