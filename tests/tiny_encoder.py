"""A BERT with random weights, so small that a test trains it in a second or two, offline."""

import string
from pathlib import Path


def build(folder):
    """Write the encoder into the folder, whose path then serves as an encoder's name."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer, logging

    logging.disable_progress_bar()
    folder = Path(folder)
    # Latin words are spelled out in pairs of letters; any other word is the unknown piece.
    letters = string.ascii_lowercase
    spellings = [*letters, *string.digits, *(a + b for a in letters for b in letters)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *spellings]
    pieces += [f"##{spelling}" for spelling in spellings]
    BertTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder)

    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = BertModel(config)
    # As in a pretrained encoder, which piece it is counts for more than where it stands.
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(folder)
    return folder
