"""Checks an encoder's configuration, which came with a model file or a backup of anyone's.

transformers lets a configuration name code to download, by options that all architectures share or
inside a nested configuration. So only the plain values of a known architecture are kept.
"""

import json
from pathlib import Path
from typing import Any

import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from jobs.problem import Problem
from learning.neural.card import CONFIG

_LARGEST_SETTING = 2**20  # no encoder has more pieces, positions or width
_MOST_LAYERS = 48
_FETCH_KERNELS = {"mra", "yoso"}  # on a GPU, these download compiled code as they are built


def read(folder: Path) -> dict[str, Any]:
    config = json.loads((folder / CONFIG).read_bytes())
    name = config["model_type"]
    if name not in MODEL_FOR_MASKED_LM_MAPPING_NAMES.keys() - _FETCH_KERNELS:
        raise Problem("Its encoder is not BERT-like.")
    default = transformers.AutoConfig.for_model(name)
    own = default.to_dict().keys() - transformers.PreTrainedConfig().to_dict().keys()
    plain = {key: config[key] for key in own & config.keys() - default.sub_configs.keys()}
    for key, value in plain.items():
        deep = key.endswith(("layers", "groups", "block_sizes", "block_repeats"))
        if not _is_within(value, _MOST_LAYERS if deep else _LARGEST_SETTING):
            raise Problem(f"Its encoder's {key} is out of range.")
    return plain | {"model_type": name}


def _is_within(value: Any, largest: int) -> bool:
    if isinstance(value, list):
        return all(_is_within(each, largest) for each in value)
    return not isinstance(value, int) or value <= largest
