"""Random choices about a wording, read off its digest so that every process makes the same ones."""

from hashlib import blake2b

from annotation.models import Project, Split


def digest(joined_tokens: str) -> int:
    return int.from_bytes(blake2b(joined_tokens.encode(), digest_size=8).digest(), signed=True)


def split(project: Project, digest: int) -> str:
    draw = _uniform(digest, 0)
    if draw >= project.held_out_share:
        return Split.TRAIN
    return Split.VALID if draw < project.held_out_share / 2 else Split.TEST


def opinions_wanted(project: Project, digest: int) -> int:
    return project.overlap_opinions if _uniform(digest, 1) < project.overlap_share else 1


def wants_rationale(project: Project, digest: int) -> bool:
    """For the posts that no model chose."""
    return _uniform(digest, 2) < project.rationale_share or project.rationale_count is not None


def _uniform(digest: int, part: int) -> float:
    # Sixteen bits for each choice. The top sixteen are left to the random order.
    return (digest >> 16 * part & 0xFFFF) / 0x10000
