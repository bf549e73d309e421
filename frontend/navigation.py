"""The pages of a project, in the order of the navigation."""

from itertools import groupby
from typing import Any, NamedTuple, cast

from django.urls import get_resolver, reverse

from annotation.models import Member

# By heading: each page's route, which also names its icon, and its title.
SECTIONS = {
    "": {
        "home": "Home",
        "annotate": "Annotate",
        "triage": "Triage",
        "briefings": "Briefings",
        "places": "Places",
        "posts": "Posts",
    },
    "Check": {
        "review": "Review",
        "mistakes": "Likely mistakes",
        "attention": "Attention",
        "model": "Model",
    },
    "Manage": {
        "sources": "Sources",
        "tracking": "Tracking",
        "communities": "Communities",
        "files": "Files",
        "team": "Team",
        "settings": "Settings",
    },
}
USUALLY_UNFOLDED = "Check"


class Entry(NamedTuple):
    section: str
    route: str
    title: str
    url: str
    current: bool


class Section(NamedTuple):
    heading: str
    entries: list[Entry]
    unfolded: bool


def sections(member: Member, path: str) -> list[Section]:
    """Only the section of the current page is unfolded, so that all fit on a laptop's screen."""
    offered = entries(member, path)
    here = next((each.section for each in offered if each.current), "") or USUALLY_UNFOLDED
    return [
        Section(heading, list(own), heading == here)
        for heading, own in groupby(offered, lambda each: each.section)
    ]


def entries(member: Member, path: str) -> list[Entry]:
    """The pages that this member may open. `path` is the one that they are on."""
    slug = member.project.slug
    here = path.removeprefix(f"/projects/{slug}/").split("/")[0]
    found = []
    for section, titles in SECTIONS.items():
        for route, title in titles.items():
            url = reverse(route, args=[slug])
            view = cast(Any, get_resolver().resolve(url).func)
            if member.may(view.reads):
                found.append(Entry(section, route, title, url, here == url.split("/")[3]))
    return found
