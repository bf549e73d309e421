"""The triage feed, and what people do with its cards."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation import access, classes
from annotation.api.errors import valid
from annotation.models import Annotation, Member, Role
from frontend.forms import class_options
from frontend.pages import PageRequest, back, project_page
from frontend.templatetags.shell import duration
from jobs.problem import Problem
from learning import serving
from monitoring.triage import api, feed, handling, troubles
from monitoring.triage.items import Item
from monitoring.triage.serializers import FeedQuerySerializer, TriageActionSerializer, asked

LEAST = {"alert": "Alerts only", "high": "High and up", "medium": "Medium and up", "low": "All"}
LATELY_HANDLED = 200
LIKELY = 0.5
LIVE = timedelta(days=1)  # while the newest post is this young, ages count from the real time


@dataclass(frozen=True)
class Card:
    item: Item
    age: str
    may_act: bool
    ticked: tuple[int, ...]  # the classes and the priority that closing it would teach
    priority: str
    fault: str = ""


@project_page()
@never_cache
def listing(request: PageRequest, member: Member) -> HttpResponse:
    """An open page fetches its list again every few seconds, with the `X-List` header."""
    project = member.project
    context = _shared(member) | {"states": feed.STATES, "levels": LEAST.items()}
    try:
        wanted, number = asked(valid(FeedQuerySerializer(data=request.GET)), project.zone)
        page = feed.page(member, wanted, number)
    except Problem as problem:  # the form stays, so that the person can mend it
        context |= {"fault": str(problem), "wanted": feed.Filter(), "filtered": True}
        return render(request, "frontend/triage.html", context)
    first = []
    if linked := request.GET.get("post"):
        first.append(feed.one(member, access.post(project, linked)))
    if wanted.state == "open" and number == 1:
        first += feed.page(member, replace(wanted, state="taken", mine=True)).items
    shown = {item.post.pk: item for item in [*first, *page.items]}
    others = project.handlings.exclude(by=member.user).select_related("by").order_by("-at")
    version = serving.live_version(project)
    context["troubles"] = list(troubles.of(project, has_model=version is not None))
    context |= {
        "cards": [_card(member, item, page.now) for item in shown.values()],
        "page": page,
        "past": timezone.now() - page.now > LIVE,
        "number": number,
        "wanted": wanted,
        "filtered": wanted != feed.Filter(wanted.state),
        "lately": others[:LATELY_HANDLED],
        "version": version,
    }
    part = "_list" if "X-List" in request.headers else ""
    return render(request, f"frontend/triage{part}.html", context)


@require_POST
@project_page(writes=Role.ANNOTATOR)
def act(request: PageRequest, member: Member) -> HttpResponse:
    """The card as it is afterwards, which says so if someone else was first."""
    given = request.POST.copy()
    given.setdefault("action", "dismiss")  # a button sends one field, and these send a reason
    fields = valid(TriageActionSerializer(data=given))
    post, fault = access.post(member.project, fields["post"]), ""
    try:
        api.act(member, post, fields)
    except Problem as problem:
        if not request.htmx:
            raise
        fault = str(problem)
    if not request.htmx:
        return back(request)
    card = _card(member, feed.one(member, post), feed.clock(member.project))
    if fields["action"] == "take" and not fault:  # their corrections stay on the card
        ticked = tuple(each.pk for each in classes.named(member.project, fields["labels"]))
        card = replace(card, ticked=ticked, priority=fields["priority"])
    context = _shared(member) | {"card": replace(card, fault=fault)}
    return render(request, "frontend/triage_card.html", context)


def _shared(member: Member) -> dict[str, Any]:
    by_id = member.project.classes.in_bulk()
    active = [each for each in by_id.values() if not each.retired]
    return {
        "class_by_id": by_id,
        "classes": active,
        "class_options": class_options(active),
        "irrelevant": classes.irrelevant(active),
        "has_actionable": any(each.actionable for each in active),
        "priorities": Annotation.Priority.choices,
    }


def _card(member: Member, item: Item, event_now: datetime) -> Card:
    theirs = item.handling is None or handling.may_undo(member, item.handling)
    may_act = theirs and member.may(Role.ANNOTATOR)
    # The model names a class on slight evidence, so as not to miss it. One key must not teach that.
    scores = item.prediction.scores if item.prediction else {}
    likely = [pk for pk in item.classes[1:] if scores.get(str(pk), 0) >= LIKELY]
    ticked = (*item.classes[:1], *likely)
    return Card(item, _age(item.post.created_at, event_now), may_act, ticked, item.priority)


def _age(posted_at: datetime | None, event_now: datetime) -> str:
    now = timezone.now() if timezone.now() - event_now <= LIVE else event_now
    if posted_at is None or posted_at > now + timedelta(minutes=1):
        return ""
    seconds = (now - posted_at).total_seconds()
    if seconds >= 48 * 3600:
        return f"{seconds // (24 * 3600):,.0f} days old"
    return "new" if seconds < 60 else f"{duration(seconds)} old"
