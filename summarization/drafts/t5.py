"""T5 as a writer. This imports torch, so only a job or a command imports it."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers

from jobs.problem import Problem
from learning.encoders import hub
from learning.encoders.pretrained import first_line
from learning.interface import Floats, unit
from summarization.drafts import prose
from summarization.drafts.composing import Progress

WINDOW = 512  # pieces
LONGEST = 160
LEAST_SHARE = 0.3  # of what it read, which it must write
BEAMS = 3
# Forbidding shorter repeats, as is usual, makes it misspell a name the second time.
NO_REPEATS_OF = 8


class T5:
    """By its name on Hugging Face or its folder: only safetensors, and no remote code."""

    def __init__(self, name: str) -> None:
        try:
            folder = hub.locate(name)
        except Problem as problem:
            raise Problem(
                f"Drafts are written by {name}, which is not on this machine in safetensors "
                "format, and can't be downloaded. The operator can bring it with "
                f"`tocsin encoders fetch {name}`, or `export` and `import`."
            ) from problem
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
            self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
            )
        except Exception as error:  # each file's reader has error types of its own
            raise Problem(
                f"{name} can't write drafts ({first_line(error)}). Set TOCSIN_WRITER to a T5."
            ) from error

    @torch.inference_mode()
    def write(self, text: str, progress: Progress) -> str:
        read = self._pieces(f"summarize: {text}")
        size = read["input_ids"].shape[1]
        longest = min(LONGEST, size + 10)

        def at_each_piece(so_far: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            progress((so_far.shape[1] - 1) / longest)  # it may well end sooner
            return scores

        [written] = self.model.generate(
            **read,
            min_new_tokens=min(int(LEAST_SHARE * size), longest - 10),
            max_new_tokens=longest,
            num_beams=BEAMS,
            do_sample=False,
            no_repeat_ngram_size=NO_REPEATS_OF,
            logits_processor=transformers.LogitsProcessorList([at_each_piece]),
        )
        # A letter that T5 lacks stays in sight, so that a name without it fails the checks.
        pieces = [each for each in written.tolist() if each != self.tokenizer.pad_token_id]
        ended = pieces[-1:] == [self.tokenizer.eos_token_id]
        whole = prose.sentences(self.tokenizer.decode(pieces[:-1] if ended else pieces))
        return " ".join(whole if ended else whole[:-1])

    @torch.inference_mode()
    def embed(self, texts: Sequence[str]) -> Floats:
        encoder = self.model.get_encoder()
        means = np.stack([encoder(**self._pieces(each))[0][0].mean(0).numpy() for each in texts])
        return unit(means)

    def _pieces(self, text: str) -> dict[str, torch.Tensor]:
        cut = self.tokenizer(text, truncation=True, max_length=WINDOW, return_tensors="pt")
        return {name: cut[name] for name in ("input_ids", "attention_mask")}
