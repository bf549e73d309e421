"""Every command whose work could grow with a project, in an order that ends by deleting it."""

from benchmarks.scale import NAME
from benchmarks.scale.sites import Site


def measure(site: Site) -> None:
    file = site.folder / "new.txt"
    file.write_text("".join(f"Roof torn off house {number}\n" for number in range(100)))
    for name, *arguments in [
        ("`search`", "search", NAME, "people trapped on a roof"),
        ("`places`", "places", NAME),
        ("`summarize`", "summarize", NAME),
        ("`evaluate`", "evaluate", NAME),
        ("`predict`, 100 posts", "predict", NAME, file),
        ("`import`, 100 more posts", "import", NAME, file),
        ("`model list`", "model", "list", NAME),
        ("`export`", "export", NAME, "--output", site.folder / "export.jsonl"),
        ("`delete`, one post", "delete", NAME, "--post", "7", "--yes"),
        ("`delete`, a third", "delete", NAME, "--until", "2026-01-01", "--yes"),
        ("`delete`, the project", "delete", NAME, "--project", "--yes"),
    ]:
        site.timed(name, *arguments)
