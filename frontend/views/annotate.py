"""The annotation screen. Its posts come from the API; this page holds what surrounds them."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from annotation import hints
from annotation.classes import irrelevant
from annotation.models import Annotation, Member, Role
from frontend.pages import PageRequest, project_page
from jobs import service as jobs
from learning import assessment, serving

DIGITS = "1234567890"


@project_page(reads=Role.ANNOTATOR)
@never_cache
def screen(request: PageRequest, member: Member) -> HttpResponse:
    """An open screen fetches this again every few seconds, for its `data-live` parts."""
    project = member.project
    classes = project.active_classes()
    context = {
        "keyed_classes": list(zip(class_keys(len(classes)), classes, strict=True)),
        "irrelevant": irrelevant(classes),
        "priorities": Annotation.Priority.choices,
        "hints": hints.offered(project),
        "version": serving.live_version(project),
        "assessed": assessment.latest(project),
        "no_worker": "quick" in jobs.unserved_queues(),
    }
    return render(request, "frontend/annotate.html", context)


def class_keys(count: int) -> list[str]:
    """The digits to type for each of up to 100 classes, with as many single ones as can be.

    No key begins another, so the screen never waits to see whether a second digit follows.
    """
    singles = min((100 - count) // 9, len(DIGITS))
    doubles = [first + second for first in DIGITS[singles:] for second in DIGITS]
    return [*DIGITS[:singles], *doubles][:count]
