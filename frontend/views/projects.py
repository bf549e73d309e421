from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import access, projects
from annotation.models import PostClass
from annotation.schemes import SCHEMES, Entry
from frontend.forms import time_zones
from frontend.pages import PageRequest, page, problems_on


class NewProjectForm(forms.Form):
    name = forms.CharField(
        max_length=100,
        help_text="One project is one event.",
        widget=forms.TextInput({"placeholder": "Typhoon Hagupit", "autofocus": True}),
    )
    time_zone = forms.ChoiceField(
        choices=time_zones,
        initial="UTC",
        help_text="Where the event is. Times are shown in this zone.",
    )
    scheme = forms.ChoiceField(
        label="Classes",
        choices=[
            *((key, scheme.title) for key, scheme in SCHEMES.items()),
            ("own", "My own classes"),
            ("later", "Take them from a labelled file or a model that I import"),
        ],
        initial=next(iter(SCHEMES)),
        widget=forms.RadioSelect,
    )
    own = forms.CharField(
        label="Your classes, one to a line",
        required=False,
        help_text="After a colon, say what belongs in the class. That guides annotators, and "
        "helps Tocsin find good posts before there is any label.",
        widget=forms.Textarea(
            {"rows": 6, "placeholder": "Damage: roads, bridges and buildings\nNeeds\nIrrelevant"}
        ),
    )
    multi_label = forms.BooleanField(label="A post may have several classes", required=False)
    priorities = forms.BooleanField(label="Ask how urgent each post is", required=False)

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        scheme, own = cleaned.pop("scheme", None), cleaned.pop("own", "")
        if scheme in SCHEMES:
            cleaned["scheme"] = scheme
        elif scheme == "own":
            lines = (line.partition(":") for line in own.splitlines() if line.strip())
            cleaned["entries"] = [Entry(name.strip(), about.strip()) for name, _, about in lines]
            if len(cleaned["entries"]) < 2:
                self.add_error("own", "Name at least two classes, one to a line.")
        return cleaned


@page
def listing(request: PageRequest) -> HttpResponse:
    shown = {
        "memberships": projects.memberships(request.user),
        "may_create": access.may_create_projects(request.user),
    }
    return render(request, "frontend/projects.html", shown)


@page
def new(request: PageRequest) -> HttpResponse:
    if not access.may_create_projects(request.user):
        raise PermissionDenied("Only a manager can create a project.")
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        with problems_on(form):
            project = projects.create(manager=request.user, **form.cleaned_data)
            return redirect("files", project.slug)
    ready = {
        key: [PostClass(**entry._asdict()) for entry in scheme.entries]
        for key, scheme in SCHEMES.items()
    }
    return render(request, "frontend/new_project.html", {"form": form, "ready": ready})
