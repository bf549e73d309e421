from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.api.team import site
from annotation.models import Member, Project, Role
from annotation.reading.options import DAY_FIRST, MONTH_FIRST, Options
from frontend.forms import NOT_ON_OFFER
from frontend.pages import PageRequest, problems_on, project_page
from jobs import service as jobs
from jobs.problem import Problem
from monitoring.models.sources import Source
from monitoring.models.tracking import Tracking
from monitoring.sources import service
from monitoring.sources.haul import MOST_POSTS


class SourceForm(forms.Form):
    action = "Follow it"

    def as_settings(self) -> dict[str, Any]:
        fields = dict(self.cleaned_data)
        fields["terms"] = [fields.get("terms", "")]
        fields["options"] = Options(date_order=fields.pop("date_order", ""))
        return fields


class ServiceForm(SourceForm):
    setting, verb, place = "TOCSIN_OUTBOUND_HOSTS", "reach", "host"


class MastodonForm(ServiceForm):
    purpose = "Follow hashtags, as one server sees them. A large server sees more of the network."
    example = "mastodon.social"
    address = forms.CharField(label="Server", help_text=f"Such as {example}.")
    terms = forms.CharField(label="Hashtags", help_text="Up to four, such as #flood #cyclone.")
    token = forms.CharField(
        label="Access token",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Only if the server asks for one. It needs no more than read:statuses.",
    )


class BlueskyForm(ServiceForm):
    purpose = "Read every new post on Bluesky, and keep those that have one of your words."
    example = "jetstream2.us-east.bsky.network"
    address = forms.CharField(label="Jetstream server", help_text=f"Such as {example}.")
    terms = forms.CharField(
        label="Words to look for",
        help_text="Words or phrases, with commas between them. “flood” also finds #Flooding. "
        "* takes every post, which only makes sense with tracking.",
    )


class FeedForm(ServiceForm):
    purpose = "Follow a news site or an agency’s alerts. An entry’s title and summary are a post."
    example = "news.example.org"
    address = forms.CharField(
        label="The feed’s address", help_text="Such as https://news.example.org/rss."
    )


def _date_order() -> forms.ChoiceField:
    choices = [("", "As the file shows"), (DAY_FIRST, "1 February"), (MONTH_FIRST, "2 January")]
    return forms.ChoiceField(label="Read 01/02 as", choices=choices, required=False)


class FolderForm(SourceForm):
    purpose = "Read each file that is put into a folder, in any format that Tocsin imports."
    setting, verb, place, example = "TOCSIN_SOURCE_FOLDERS", "watch", "folder", "/srv/tocsin/inbox"
    action = "Watch it"
    address = forms.CharField(label="Folder", help_text="Its whole path, on the server.")
    date_order = _date_order()


class ReplayForm(SourceForm):
    purpose = "For a drill: play a file’s posts as if they were being written now, without labels."
    action = "Play it"
    file = forms.FileField(help_text="In any format that Tocsin imports.")
    speed = forms.FloatField(
        initial=60, help_text="At 1, posts come as they did. At 60, an hour takes a minute."
    )
    date_order = _date_order()


FORMS: dict[str, type[SourceForm]] = {
    Source.Kind.MASTODON: MastodonForm,
    Source.Kind.BLUESKY: BlueskyForm,
    Source.Kind.FEED: FeedForm,
    Source.Kind.FOLDER: FolderForm,
    Source.Kind.REPLAY: ReplayForm,
}
ACTIONS: dict[str, tuple[Callable[[Source], None], str]] = {
    "pause": (service.pause, "Paused. It will go on where it stopped."),
    "resume": (service.resume, "It goes on where it stopped."),
    "sift": (partial(service.sift, sifted=True), "Tracking now judges its posts."),
    "keep-all": (partial(service.sift, sifted=False), "All its posts are kept from now on."),
    "remove": (service.remove, "The source is removed. Its posts stay."),
}


@project_page(reads=Role.MANAGER)
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project, kind = member.project, request.GET.get("kind", "")
    kind = kind if kind in Source.Kind.values else Source.Kind.MASTODON
    sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = FORMS[kind](*sent) if kind in FORMS else None
    if form and form.is_valid():
        with problems_on(form):
            service.add(project, kind, **form.as_settings())
            messages.success(request, "The source is added. Its first posts take a few seconds.")
            return redirect("sources", project.slug)
    shown = {
        **_listed(project),
        "kinds": Source.Kind.choices,
        "kind": kind,
        "form": form,
        "allowed": settings.SOURCE_FOLDERS if kind == "folder" else settings.OUTBOUND_HOSTS,
        "batches": site(request).rstrip("/") + reverse("api:batches", args=[project.slug]),
        "most_posts": MOST_POSTS,
    }
    return render(request, "frontend/sources.html", shown)


@project_page(reads=Role.MANAGER)
def listing(request: PageRequest, member: Member) -> HttpResponse:
    """The sources alone, which the page polls."""
    return render(request, "frontend/sources_list.html", _listed(member.project))


@require_POST
@project_page()
def act(request: PageRequest, member: Member, id: int) -> HttpResponse:
    source = get_object_or_404(member.project.sources, pk=id)
    if request.POST.get("action") not in ACTIONS:
        raise Problem(NOT_ON_OFFER)
    action, done = ACTIONS[request.POST["action"]]
    action(source)
    messages.success(request, done)
    return redirect("sources", member.project.slug)


def _listed(project: Project) -> dict[str, Any]:
    tracks = Tracking.objects.filter(project=project).exists()
    no_worker = not jobs.workers_for("poll")
    return {"sources": list(project.sources.all()), "tracks": tracks, "no_worker": no_worker}
