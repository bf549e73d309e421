"""The manual leads only to what exists, and its reference leaves out no command or setting."""

import re
from pathlib import Path

import click
import pytest

from tocsin import cli

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
REFERENCE = (ROOT / "docs/reference/commands.md").read_text()
COMMANDS = cli.main.list_commands(click.Context(cli.main))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    """Each relative link's file and anchor."""
    for link in re.findall(r"\]\((?!https?://)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked_from_another():
    linked = {file for page in PAGES for file, _ in links(page) if file != page}
    assert {*ROOT.glob("docs/**/*.md"), *ROOT.glob("docs/images/*")} - linked == set()


def test_pages_that_the_code_names_exist():
    folders = [each.parent for each in ROOT.glob("*/__init__.py")] + [ROOT / "docker"]
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    named = {
        name.decode()
        for file in files
        if file.suffix != ".pyc"
        for name in re.findall(rb"\bdocs/[\w/-]+\.md", file.read_bytes())
    }
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_the_command_and_gives_it_no_option_that_it_lacks(name):
    row = re.search(rf"(?m)^\| `{name}\b([^`]*)`", REFERENCE)
    assert row
    section = re.search(rf"(?ms)^### {name}\n(.*?)^#", REFERENCE)
    described = row[1] + (section[1] if section else "")
    command = cli.main.get_command(click.Context(cli.main), name)
    options = {option for each in command.params for option in each.opts + each.secondary_opts}
    assert set(re.findall(r"--[a-z][\w-]*", described)) - options == set()


def test_the_reference_has_every_setting():
    source = "".join(file.read_text() for file in ROOT.glob("tocsin/*.py"))
    read = set(re.findall(r"TOCSIN_[A-Z_]+[A-Z]", source))
    assert read - set(re.findall(r"`(TOCSIN_\w+)`", REFERENCE)) == set()
