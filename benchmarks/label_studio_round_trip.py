"""Takes Tocsin's export through a real Label Studio and back, and compares the two ends.

python -m benchmarks.label_studio_round_trip VENV
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.files import write
from benchmarks.peers import label_studio
from tests.installation import ROOT, Installation

DEMO = ROOT / "tocsin" / "demo" / "posts.jsonl"
AWKWARD = [
    {"text": "🌊🌊 Bridge collapsed in Beira", "label": 'roads & "rail"', "rationales": [[3, 19]]},
    {"text": "Flood\r\n\r\n12 dead", "label": "dead", "rationales": [[9, 16]], "priority": "high"},
    {"text": "地震で橋が崩落した <b>", "label": "避難", "rationales": []},
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("label_studio", type=Path, help="its virtual environment")
    venv = parser.parse_args().label_studio
    with tempfile.TemporaryDirectory() as name, label_studio.running(venv, Path(name)) as site:
        folder = Path(name)
        tocsin, file = Installation(folder), folder / "file.json"

        def export(project: str, format: str) -> bytes:
            tocsin.run("export", project, "--format", format, "--output", file)
            return file.read_bytes()

        tocsin.run("import", "before", DEMO, write(folder / "awkward.jsonl", AWKWARD))
        browser = label_studio.sign_up(site)
        fields = {
            "title": "Round trip",
            "label_config": export("before", "label-studio-config").decode(),
        }
        api = f"/api/projects/{browser.post('/api/projects/', json=fields).json()['id']}"
        browser.post(f"{api}/import", files={"file": ("a.json", export("before", "label-studio"))})
        file.write_bytes(
            browser.get(f"{api}/export?exportType=JSON&download_all_tasks=true").content
        )
        tocsin.run("import", "after", file)
        before, after = (
            {post["id"]: post for post in map(json.loads, export(project, "jsonl").splitlines())}
            for project in ("before", "after")
        )
    same = sum(post == after.get(id) for id, post in before.items())
    print(f"{same} of {len(before)} posts came back the same, in every field.")
    for id in (id for id in before if before[id] != after.get(id)):
        raise SystemExit(f"The first that did not: {before[id]} became {after.get(id)}.")


if __name__ == "__main__":
    main()
