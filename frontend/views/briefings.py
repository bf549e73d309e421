"""The briefing pages. A page only shows what a job has written, and asks for the next edition."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation import access, classes
from annotation.api.errors import valid
from annotation.models import Member, PostClass, Project, Role
from frontend.editions import heading
from frontend.forms import time_input
from frontend.pages import PageRequest, back, project_page
from jobs.problem import Problem
from monitoring.questions import questions
from summarization import briefings, documents, marks, recipes, serializers
from summarization.models import Briefing, Edition, SubEvent
from summarization.reading import CAUTION, Reading, posts_of
from summarization.summarizers import methods

HOURS = {1: "Last hour", 3: "Last 3 hours", 6: "Last 6 hours", 12: "Last 12 hours"}
HOURS |= {24: "Last 24 hours", 72: "Last 3 days"}
EDITIONS_LISTED = 50
SET_ASIDE_LISTED = 100


@project_page()
def draft(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    view = request.GET.get("view") or recipes.default(project).view
    weights = [
        (each, request.GET.get(f"weight-{each.pk}") or f"{recipes.usual_weight(each):g}")
        for each in project.active_classes()
    ]
    context: dict[str, Any] = {
        "views": recipes.VIEWS,
        "view": view,
        "narrowed": any(value for name, value in request.GET.items() if name != "view"),
        "since": request.GET.get("since", ""),
        "until": request.GET.get("until", ""),
        "usual_words": recipes.VIEWS[view].words if view in recipes.VIEWS else "",
        "hours": HOURS,
        "questions": [(each.slug, each.query.name) for each in questions.every(project)],
        "methods": methods.METHODS,
        "weights": weights,
        "weighed": any(given != f"{recipes.usual_weight(each):g}" for each, given in weights),
        "intervals": briefings.INTERVALS,
    }
    try:
        briefing = briefings.unsaved(project, _recipe(project, request.GET, view, weights))
    except Problem as problem:
        return render(request, "frontend/briefings.html", context | {"fault": problem}, status=400)
    briefings.freshen(briefing)
    for name, moment in zip(("since", "until"), briefing.recipe.bounds(), strict=True):
        context[name] = time_input(moment)
    return render(request, "frontend/briefings.html", context | _shown(briefing))


@project_page()
def body(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """What a page swaps in after a job or a mark."""
    briefing = get_object_or_404(member.project.briefings, pk=id)
    return render(request, "frontend/briefing_body.html", _shown(briefing, request.GET))


@project_page()
def saved(request: PageRequest, member: Member) -> HttpResponse:
    context = {
        "views": recipes.VIEWS,
        "view": "saved",
        "saved": [
            (each, each.editions.first(), briefings.INTERVALS[each.every_minutes])
            for each in briefings.saved(member.project)
        ],
        "set_aside": marks.set_aside(member.project)[:SET_ASIDE_LISTED],
    }
    return render(request, "frontend/briefings_saved.html", context)


@project_page(writes=Role.REVIEWER)
def one(request: PageRequest, member: Member, id: int) -> HttpResponse:
    briefing = get_object_or_404(briefings.saved(member.project), pk=id)
    if request.method != "POST":
        return render(request, "frontend/briefing.html", _shown(briefing, request.GET))
    if request.POST.get("action") == "delete":
        briefings.delete(briefing)
        messages.success(request, f"“{briefing}” was deleted.")
        return redirect("briefings-saved", member.project.slug)
    if request.POST.get("action") == "refresh":
        briefings.refresh(briefing)
    else:
        briefings.change(briefing, **valid(serializers.SavingSerializer(data=request.POST.dict())))
    return redirect("briefing", member.project.slug, briefing.pk)


@require_POST
@project_page(writes=Role.REVIEWER)
def save(request: PageRequest, member: Member, id: int) -> HttpResponse:
    fields = valid(serializers.SavingSerializer(data=request.POST.dict()))
    briefing = briefings.save(_edition(member.project, id), **fields)
    return redirect("briefing", member.project.slug, briefing.pk)


@require_POST
@project_page(writes=Role.REVIEWER)
def mark(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    given = request.POST.dict() | {"labels": request.POST.getlist("labels")}
    fields = valid(serializers.MarkingSerializer(data=given))
    corrected = classes.named(project, fields.pop("labels"))
    if "correct" in given and not corrected:
        raise Problem("Choose the class that this post should have.")
    marks.mark(member, access.post(project, fields.pop("post")), classes=corrected, **fields)
    if not (request.htmx and request.GET.get("edition", "").isdecimal()):
        return back(request)
    edition = _edition(project, int(request.GET["edition"]))
    briefings.freshen(edition.briefing)
    return render(request, "frontend/briefing_body.html", _shown(edition.briefing, request.GET))


@project_page()
def document(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """The page that prints, or with `format` a download."""
    edition = _edition(member.project, id)
    personal = bool(request.GET.get("personal"))
    if (format := request.GET.get("format")) in documents.FORMATS:
        url = reverse("api:document", args=[member.project.slug, id])
        return redirect(f"{url}?format={format}&personal={personal}")
    outline = documents.outline(Reading(edition, masked=not personal))
    return render(request, "frontend/briefing_print.html", {"outline": outline})


@project_page()
def sub_event(request: PageRequest, member: Member, id: int) -> HttpResponse:
    found = get_object_or_404(SubEvent, section__edition__briefing__project=member.project, pk=id)
    context = {"sub_event": found, "posts": posts_of(found)}
    return render(request, "frontend/briefing_sub_event.html", context)


def _recipe(
    project: Project, query: QueryDict, view: str, weights: list[tuple[PostClass, str]]
) -> recipes.Recipe:
    given: dict[str, Any] = {name: value for name, value in query.items() if value}
    given |= {"view": view, "weights": {each.name: weight for each, weight in weights}}
    given["labels"] = [name for name in query.getlist("label") if name]
    if given.get("since"):
        given.pop("hours", None)
    return recipes.make(project, **valid(serializers.RecipeSerializer(data=given)))


def _edition(project: Project, pk: int) -> Edition:
    return get_object_or_404(Edition, briefing__project=project, pk=pk)


def _shown(briefing: Briefing, query: QueryDict | None = None) -> dict[str, Any]:
    # The job is read first: if it ends in between, its edition is there to be shown.
    job, editions = briefings.job_of(briefing), briefing.editions.all()
    asked = query.get("edition", "") if query else ""
    edition = (asked.isdecimal() and editions.filter(pk=asked).first()) or editions.first()
    return {
        "briefing": briefing,
        "job": job if job and job.state != job.State.DONE else None,
        "edition": edition,
        "editions": editions[:EDITIONS_LISTED] if briefing.name else (),
        "heading": edition and heading(edition),
        "reading": edition and Reading(edition),
        "outdated": briefing.name and not briefings.is_current(editions.first()),
        "method": edition and methods.METHODS[edition.recipe.method],
        "caution": CAUTION,
        "classes": briefing.project.active_classes(),
        "formats": documents.FORMATS,
        "intervals": briefings.INTERVALS,
    }
