"""The map and table of places, the gazetteer behind them, and corrections."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from annotation.api.errors import valid
from annotation.models import Member, Project, Role
from annotation.places import corrections, gazetteers, lookup, mentions, suggesting, world
from annotation.places.entries import POINT
from frontend import coasts, place_map
from frontend.forms import class_options
from frontend.pages import PageRequest, back, project_page
from jobs import service as jobs
from jobs.problem import Problem
from monitoring.places import api, counts, exporting, serializers

PAGE = 25
AMBIGUOUS_LISTED = 8
SETTLED_LISTED = 200
UNREAD_UNMENTIONED = 0.02  # of the texts


@project_page()
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    if not (gazetteer := lookup.gazetteer(project)):
        return render(request, "frontend/places_gazetteer.html", _setting_up(project))
    active = project.active_classes()
    areas = project.places.filter(level__lt=POINT).order_by("level")
    context: dict[str, Any] = {
        "gazetteer": gazetteer,
        "classes": active,
        "class_options": class_options(active),
        "levels": [
            (str(level), f"Admin level {level}" if level else "Country")
            for level in areas.values_list("level", flat=True).distinct()
        ],
        "filtered": any(request.GET.get(name) for name in counts.Filter.__dataclass_fields__),
    }
    if (unread := mentions.unread(gazetteer)).exists():
        loading = jobs.latest("gazetteer", project.pk)
        job = loading if loading and loading.active else mentions.request(project)
        # A live project always has a few, and the page would reload under its reader for each.
        if unread[int(project.tally.wordings * UNREAD_UNMENTIONED) :].exists():
            context["job"] = job
    try:
        fields = valid(serializers.CountsQuerySerializer(data=request.GET))
        found = api.counted(member, fields, counts.MOST_POSTS)
    except Problem as problem:  # the form stays, so that the person can mend it
        return render(request, "frontend/places.html", context | {"fault": problem}, status=400)
    window = {"since": found.since, "until": found.wanted.until}
    in_links = {name: at.astimezone(project.zone).isoformat() for name, at in window.items() if at}
    context |= {
        "counts": found,
        "page": Paginator(found.rows, PAGE).get_page(request.GET.get("page")),
        "map": place_map.draw(found),
        "coasts": coasts.CREDIT,
        "formats": exporting.FORMATS,
        "window": urlencode(in_links),
        "ambiguous": [
            (each, lookup.called(project, [each.key]))
            for each in ([] if found.within else found.ambiguous[:AMBIGUOUS_LISTED])
        ],
    }
    return render(request, "frontend/places.html", context)


@project_page()
def gazetteer(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method != "POST":
        return render(request, "frontend/places_gazetteer.html", _setting_up(project))
    if request.POST.get("action") == "remove":
        gazetteers.remove(project)
        messages.success(request, "The gazetteer is removed. Corrections are kept for the next.")
    else:
        given = request.POST.copy()
        given.setlist("file", request.FILES.getlist("file"))  # type: ignore[arg-type]
        fields = valid(serializers.GazetteerChoiceSerializer(data=given))
        gazetteers.request(project, fields["area"], fields["file"])
    return back(request) if lookup.gazetteer(project) else redirect("places", project.slug)


@require_POST
@project_page(writes=Role.ANNOTATOR)
def correct(request: PageRequest, member: Member) -> HttpResponse:
    fields = valid(serializers.CorrectingSerializer(data=request.POST))
    if request.POST.get("action") == "none":
        fields["place"] = ""
    elif not fields["place"]:
        raise Problem("Choose the place that it means.")
    if request.POST.get("everywhere"):
        fields["post"] = ""
    made = api.correct(member, fields)
    meaning = ", ".join(filter(None, [made.name, made.area])) or "not a place"
    scope = "this post" if made.wording_id else "every post that doesn’t name its area"
    messages.success(request, f"“{made}” is {meaning}, in {scope}.")
    return back(request)


@require_POST
@project_page(writes=Role.ANNOTATOR)
def withdraw(request: PageRequest, member: Member, id: int) -> HttpResponse:
    corrections.withdraw(member, get_object_or_404(member.project.place_corrections, pk=id))
    messages.success(request, "The correction is withdrawn.")
    return back(request)


@project_page()
def names(request: PageRequest, member: Member) -> HttpResponse:
    """The options that a field for a place offers as someone types."""
    found = lookup.starting(member.project, request.GET.get("place", "")[:300])
    return render(request, "frontend/places_options.html", {"places": found})


def _setting_up(project: Project) -> dict[str, Any]:
    current, job = lookup.gazetteer(project), jobs.latest("gazetteer", project.pk)
    settled = list(corrections.everywhere(project)[:SETTLED_LISTED])
    present = project.places.filter(code__in=[each.code for each in settled])
    outdated = job and not job.active and current and job.created_at < current.changed_at
    return {
        "gazetteer": current,
        "size": project.places.count(),
        "job": job if job and job.state != job.State.DONE and not outdated else None,
        "suggestion": None if current else suggesting.ask(project),
        "countries": sorted(each.name for each in world.countries().values()),
        "settled": settled,
        "present": set(present.values_list("code", flat=True)),
    }
