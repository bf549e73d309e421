from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.api.errors import valid
from annotation.models import Member, Project, Role
from frontend.forms import class_options
from frontend.pages import PageRequest, back, problems_on, project_page
from jobs import service as jobs
from monitoring.tracking import rejected, seeds, service
from monitoring.tracking.api import RejectedQuerySerializer
from monitoring.tracking.memory import MOST_SEEDS


class SeedsForm(forms.Form):
    pasted = forms.CharField(
        label="Paste posts",
        required=False,
        widget=forms.Textarea({"rows": 7, "dir": "auto"}),
        help_text="One to a line.",
    )
    file = forms.FileField(
        label="Or choose a file", required=False, help_text="In any format that Files reads."
    )
    own = forms.BooleanField(
        label="Or use this project’s posts",
        required=False,
        help_text=f"The newest {MOST_SEEDS}, or those with the words and the class below.",
    )
    words = forms.CharField(label="With the words", required=False, max_length=300)
    labelled = forms.ChoiceField(label="Labelled as", required=False)
    graphs_only = forms.BooleanField(
        label="Do without the encoder",
        required=False,
        help_text="Less accurate. For a stream of more than a few hundred posts a second.",
    )

    def __init__(self, project: Project, *given: Any) -> None:
        super().__init__(*given)
        self.project = project
        options = [("", "Any"), *class_options(project.active_classes())]
        if isinstance(field := self.fields["labelled"], forms.ChoiceField):
            field.choices = options

    def texts(self) -> list[str]:
        given, texts = self.cleaned_data, []
        if given["own"] or given["words"] or given["labelled"]:
            texts += seeds.from_posts(self.project, given["words"], given["labelled"])
        if given["file"]:
            texts += seeds.from_upload(given["file"])
        if given["pasted"].startswith(('{"', "[{")):  # a file's contents
            return texts + seeds.from_upload(SimpleUploadedFile("pasted", given["pasted"].encode()))
        return texts + given["pasted"].splitlines()


@project_page()
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project, asked = member.project, valid(RejectedQuerySerializer(data=request.GET))
    shown = {
        **_state(project),
        "page": rejected.page(project, asked["text"], asked["order"], asked["page"]),
        "asked": asked,
        "orders": rejected.ORDERS.items(),
        "held": {"latest": rejected.LATEST, "nearest": rejected.NEAREST},
        "job": jobs.latest("track", project.pk),
    }
    return render(request, "frontend/tracking.html", shown)


@project_page()
def state(request: PageRequest, member: Member) -> HttpResponse:
    return render(request, "frontend/tracking_state.html", _state(member.project))


@project_page(reads=Role.MANAGER)
def start(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SeedsForm(project, *([request.POST, request.FILES] if request.method == "POST" else []))
    if form.is_valid():
        with problems_on(form):
            tracking = service.start(project, form.texts(), not form.cleaned_data["graphs_only"])
            if tracking.seeds < seeds.FEW:
                messages.warning(request, "With so few seeds, much will be missed. 50 are best.")
            return redirect("tracking", project.slug)
    return render(request, "frontend/tracking_start.html", {"form": form, **_state(project)})


@require_POST
@project_page()
def stop(request: PageRequest, member: Member) -> HttpResponse:
    service.stop(member.project)
    messages.success(request, "Tracking has stopped. Every post that arrives is kept.")
    return redirect("tracking", member.project.slug)


@require_POST
@project_page(writes=Role.REVIEWER)
def rescue(request: PageRequest, member: Member, id: int) -> HttpResponse:
    records = service.rescue(member.project, id)
    if not request.htmx:
        messages.success(request, "Rescued.")
        return back(request)
    return render(request, "frontend/tracking_rescued.html", {"records": records})


def _state(project: Project) -> dict[str, Any]:
    tracking = service.current(project)
    judged = tracking.kept + tracking.rejected if tracking else 0
    return {"tracking": tracking, "share": tracking.kept / judged if tracking and judged else None}
