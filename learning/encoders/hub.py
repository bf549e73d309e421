"""Finds an encoder's files, in a folder or on Hugging Face."""

import json
from contextlib import suppress
from pathlib import Path

import huggingface_hub
from huggingface_hub import constants

from jobs import troubles
from jobs.problem import Problem

PATIENCE = max(15, constants.HF_HUB_ETAG_TIMEOUT)  # seconds; a slow mirror's operator sets more
_VOCABULARIES = ["tokenizer.json", "vocab.txt", "vocab.json", "*.model"]
_FILES = [
    *_VOCABULARIES,
    *("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("merges.txt", "bpe.codes", "model*.safetensors", "model.safetensors.index.json"),
]


def locate(name: str) -> Path:
    """The encoder's folder. The network is used only for one that is not on this machine yet."""
    folder = Path(name) if Path(name).is_dir() else _download(name)
    if not _is_complete(folder):
        raise Problem(
            f"The encoder {name} needs a config.json, a tokenizer and weights in safetensors "
            "format. Save it to a folder with transformers' save_pretrained(), and name that."
        )
    return folder


def is_downloaded(name: str) -> bool:
    with suppress(OSError, ValueError):
        return _is_complete(_snapshot(name, offline=True))
    return False


def is_writer(folder: Path) -> bool:
    """Whether the model has a decoder, as T5 does. Such a one gives no vectors by itself."""
    with suppress(ValueError):  # loading it will say what is wrong
        return bool(json.loads((folder / "config.json").read_bytes()).get("is_encoder_decoder"))
    return False


def _snapshot(name: str, offline: bool) -> Path:
    return Path(
        huggingface_hub.snapshot_download(name, allow_patterns=_FILES, local_files_only=offline)
    )


def _download(name: str) -> Path:
    try:
        if not (here := is_downloaded(name)):
            # The download's own first request has no time-out, and a dead line never answers.
            huggingface_hub.model_info(name, revision="main", timeout=PATIENCE)
        return _snapshot(name, offline=here)
    except Exception as error:  # the hub's, its HTTP client's and the disk's share no base class
        if troubles.disk_is_full(error):
            raise
        raise Problem(
            f"The encoder {name} is not a folder here, and can't be downloaded from Hugging Face. "
            "Check its name and the connection, or copy its files into a folder and name that."
        ) from error


def _is_complete(folder: Path) -> bool:
    needs = [["config.json"], ["model*.safetensors"], _VOCABULARIES]
    return all(any(any(folder.glob(pattern)) for pattern in choice) for choice in needs)
