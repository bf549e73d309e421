from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from rest_framework import serializers

from annotation import access, classes, queue, reviewing, saving, search
from annotation.api import filters
from annotation.api.errors import valid
from annotation.api.shapes import priority_field
from annotation.models import Annotation, Member, Role, Split
from frontend.forms import annotator_options, class_options, time_input
from frontend.pages import PageRequest, back, project_page
from frontend.views.review import case_context
from jobs.english import counted
from jobs.problem import Problem
from learning import listing, predictions, serving
from learning.api.posts import PagedSerializer
from monitoring.questions import questions
from monitoring.search import service as searching
from monitoring.search.api import AskedSerializer, take_asked

MOST_REPOSTS_SHOWN = 20
MOST_RESULTS = 200
LESS_USED = ["text", "language", "annotator", "author", "split", "since", "until"]
LESS_USED += ["min_confidence", "max_confidence"]


class BulkPrioritySerializer(serializers.Serializer):
    priority = priority_field(default="")


class TableSerializer(PagedSerializer, AskedSerializer):
    pass


@project_page()
def table(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    try:
        wanted, asked, number = _asked(request, member)
        if asked:
            shown = _results(member, asked, wanted, number)
        else:
            shown = {"page": listing.page(member, wanted, number)}
    except Problem as problem:  # the form stays, so that the person can mend it
        wanted, asked, number = listing.Filter(), searching.Asked(), 1
        shown = {"fault": str(problem)}
    context = {
        **shown,
        "asked": asked,
        "number": number,
        "filtered": wanted != listing.Filter(),
        "exportable": not (asked or wanted.by_prediction),
        "more_filters": any(request.GET.get(name) for name in LESS_USED),
        "most_counted": listing.MOST_COUNTED,
        "since": time_input(wanted.since),
        "until": time_input(wanted.until),
        "class_options": class_options(project.active_classes()),
        "class_by_id": project.classes.in_bulk(),
        "states": search.STATES.items(),
        "priorities": Annotation.Priority.choices,
        "splits": Split.choices,
        "annotators": annotator_options(project),
    }
    return render(request, "frontend/posts.html", context)


@require_POST
@project_page(writes=Role.REVIEWER)
def act(request: PageRequest, member: Member) -> HttpResponse:
    """Label the ticked posts, queue them or make them a class. The query string has the filter."""
    wanted, asked, _ = _asked(request, member)
    ids = None if request.POST.get("all") and not asked else ticked(request)
    if ids == []:
        raise Problem("Tick some posts first, or choose all of them.")
    if request.POST.get("action") == "class":
        access.membership(request.user, member.project.slug, Role.MANAGER)
        selected = listing.wording_ids(member.project, wanted, ids, saving.MOST_IN_BULK)
        added = searching.make_class(member, request.POST.get("name", ""), selected, asked.query)
        count, done = len(selected), f"labelled with the new class “{added.title}”"
    elif request.POST.get("action") == "queue":
        selected = listing.wording_ids(member.project, wanted, ids, queue.MOST_SENT)
        count, done = queue.send(member, selected), "sent to the head of the queue"
    else:
        chosen = classes.named(member.project, filter(None, request.POST.getlist("label")))
        selected = listing.wording_ids(member.project, wanted, ids, saving.MOST_IN_BULK)
        priority = valid(BulkPrioritySerializer(data=request.POST))["priority"]
        count, done = saving.label_all(member, selected, chosen, priority), "labelled"
    messages.success(request, f"{counted(count, 'distinct text')} {done}.")
    return back(request)


@project_page()
def one(request: PageRequest, member: Member) -> HttpResponse:
    post = access.post(member.project, request.GET.get("id", ""))
    [row] = listing.rows(member, [post])
    reposts = post.wording.posts.exclude(pk=post.pk).order_by("pk")
    context: dict[str, Any] = {
        "row": row,
        "metadata": post.metadata.items(),
        "reposts": reposts[:MOST_REPOSTS_SHOWN],
        "repost_count": reposts.count(),
    }
    if not row.hidden:
        context |= case_context(member, reviewing.case(post))
        if served := serving.answering(member.project):
            read = predictions.of(served, [post.wording])
            context["prediction"] = read[post.wording_id]
    return render(request, "frontend/post.html", context)


def ticked(request: PageRequest) -> list[str]:
    """A search ranks every post, so its "all" means only those that the person has seen."""
    return request.POST.getlist("shown" if request.POST.get("all_shown") else "post")


def _asked(request: PageRequest, member: Member) -> tuple[listing.Filter, searching.Asked, int]:
    fields = filters.in_zone(valid(TableSerializer(data=request.GET)), member.project.zone)
    asked, number = take_asked(fields), fields.pop("page")
    return listing.Filter(**fields), asked, number


def _results(
    member: Member, asked: searching.Asked, wanted: listing.Filter, number: int
) -> dict[str, Any]:
    found = searching.find_for(member, asked, wanted, MOST_RESULTS)
    start, end = (number - 1) * listing.PAGE, number * listing.PAGE
    rows = searching.rows(member, found.hits[start:end])
    return {
        "page": listing.Page(rows, len(found.hits), has_more=len(found.hits) > end),
        "notes": found.notes,
        "like": asked.like and access.post(member.project, asked.like),
        "question": asked.question and questions.named(member.project, asked.question),
    }
