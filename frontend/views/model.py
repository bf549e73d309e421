from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import projects
from annotation.models import Member, Project, Role
from frontend import quality
from frontend.forms import PercentField
from frontend.pages import PageRequest, back, problems_on, project_page
from jobs.models import Job
from jobs.problem import Problem
from learning import assessment, fluency, learners, portable, serving, teachers, training, versions
from learning.learners import LEARNERS
from learning.models import ModelVersion

# What a version records, in the order shown. A learner's other settings follow under their names.
FACTS = {
    "encoder": "Encoder",
    "started_from": "Built on version",
    "teachers": "Taught by",
    "labels": "Labels",
    "rationales": "Rationales",
    "valid": "Validation posts",
    "unlabelled": "Unlabelled posts",
    "seed": "Seed",
    "alignment": "Alignment, λ",
    "hash": "Labels’ fingerprint",
}


class TrainingForm(forms.Form):
    kind = forms.ChoiceField(
        label="Model",
        choices=[(kind, f"{each.title}: {each.summary}") for kind, each in LEARNERS.items()],
        initial=learners.DEFAULT,
        widget=forms.RadioSelect,
    )
    encoder = forms.ChoiceField(
        label="Language model to start from",
        required=False,
        choices=lambda: [
            ("", "As in the project’s settings"),
            *((name, name) for name in projects.choices("encoder")),
        ],
    )
    seed = forms.IntegerField(
        min_value=0, initial=0, help_text="The same labels, options and seed give the same model."
    )
    epochs = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=100,
        help_text="Passes over the labels. Empty: chosen by how many there are.",
    )
    rationale_share = PercentField(
        label="Use rationales on at most (%)",
        required=False,
        help_text="Of the labels, to see what a smaller budget would give. Empty: all there are.",
    )
    alignment = forms.FloatField(
        label="Alignment weight, λ",
        required=False,
        min_value=0,
        help_text="How hard attention is pulled toward the rationale. Empty: the default.",
    )
    schedule = forms.TypedChoiceField(
        required=False,
        empty_value=None,
        choices=[
            ("", "Learn classes and rationales together"),
            ("two-phase", "Rationales first, then classes"),
        ],
    )
    teachers = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Your other projects, whose models it also imitates. Each makes it slower.",
    )

    def __init__(self, data: QueryDict | None, member: Member) -> None:
        super().__init__(data)
        others = teachers.open_to(member.user, member.project)
        field = cast(forms.ChoiceField, self.fields["teachers"])
        field.choices = [(each.slug, each.name) for each in others]


def trainings(project: Project) -> list[Job]:
    """The jobs that are making a model, or else the last one if it failed."""
    ours = Job.objects.filter(project_id=project.pk, kind__in=["train", "adopt"]).order_by("pk")
    if active := list(ours.filter(state__in=Job.ACTIVE)):
        return active
    last = ours.last()
    return [last] if last and last.state == Job.State.FAILED else []


@project_page()
def model(request: PageRequest, member: Member, number: int | None = None) -> HttpResponse:
    project = member.project
    live = serving.live_version(project)
    version = live if number is None else get_object_or_404(project.versions, number=number)
    shown = {
        "live": live,
        "version": version,
        "learner": version and LEARNERS[version.kind],
        "quality": quality.of(version),
        "assessed": assessment.latest(project),
        "facts": version and _facts(version),
        "unread": version and fluency.warning(version.settings["encoder"], project.tally.languages),
        "trainings": trainings(project),
        "opens_posts": version and version.folder and member.may(Role.REVIEWER),
    }
    return render(request, "frontend/model.html", shown)


@project_page()
def listing(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    shown = {
        "live": serving.live_version(project),
        "rows": [(each, quality.of(each)) for each in project.versions.all()],
        "kept": versions.KEPT,
        "suffix": portable.SUFFIX,
        "trainings": trainings(project),
    }
    return render(request, "frontend/model_versions.html", shown)


@project_page(reads=Role.MANAGER)
def train(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    form = TrainingForm(request.POST or None, member)
    if form.is_valid():
        with problems_on(form):
            training.request(project, training.Options(**form.cleaned_data))
            return redirect("model", project.slug)
    shown = {"form": form, "trainings": trainings(project)}
    return render(request, "frontend/model_train.html", shown)


@require_POST
@project_page()
def retrain(request: PageRequest, member: Member) -> HttpResponse:
    training.request(member.project, training.Options())
    return back(request)


@require_POST
@project_page()
def adopt(request: PageRequest, member: Member) -> HttpResponse:
    if "file" not in request.FILES:
        raise Problem("Choose a model file first.")
    portable.request(member.project, request.FILES.getlist("file")[0])
    return redirect("versions", member.project.slug)


@require_POST
@project_page()
def act(request: PageRequest, member: Member, number: int) -> HttpResponse:
    version = get_object_or_404(member.project.versions, number=number)
    match request.POST.get("action"):
        case "promote":
            versions.promote(version)
            messages.success(request, f"Version {number} is live, and is reading the posts now.")
        case "delete":
            versions.delete(version)
            messages.success(request, f"The files of version {number} are deleted.")
    return back(request)


def _facts(version: ModelVersion) -> list[tuple[str, object]]:
    data = {key: f"{n:,}" if isinstance(n, int) else n for key, n in version.data.items()}
    recorded = dict.fromkeys(FACTS) | version.settings | data
    return [
        (FACTS.get(key, key.replace("_", " ").capitalize()), value)
        for key, value in recorded.items()
        if value is not None and not isinstance(value, dict)
    ]
