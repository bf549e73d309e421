from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render

from annotation import words
from annotation.api.shapes import post_json
from annotation.models import Member, Project, Role, Split
from frontend import probing
from frontend.pages import PageRequest, project_page
from frontend.views.model import trainings
from jobs.problem import Problem
from learning import phrases, scoring, serving
from learning import review as reviewing
from learning.serving import Served

CONFIDENCES = {
    "low": ("Below 50%", None, 0.5),
    "middle": ("50% to 80%", 0.5, 0.8),
    "high": ("Above 80%", 0.8, None),
    "sure": ("Above 95%", 0.95, None),
}
ORDERS = {"newest": "Newest first", "least-sure": "Least sure first", "most-sure": "Surest first"}
SPLITS = {Split.TRAIN: "For training", Split.VALID: "Validation", Split.TEST: "Test"}

for_reviewers = project_page(reads=Role.REVIEWER, writes=Role.REVIEWER)


class FilterForm(forms.Form):
    show = forms.ChoiceField(choices=reviewing.SHOWS)
    predicted = forms.TypedChoiceField(label="The model’s class", coerce=int)
    label = forms.TypedChoiceField(label="People’s class", coerce=int)
    confidence = forms.ChoiceField(
        choices=[("", "Any"), *((key, band[0]) for key, band in CONFIDENCES.items())]
    )
    phrase = forms.CharField(label="With the words", max_length=200, widget=forms.SearchInput)
    split = forms.ChoiceField(label="Set", choices=[("", "Any"), *SPLITS.items()])
    order = forms.ChoiceField(label="Order", choices=ORDERS)
    page = forms.IntegerField(min_value=1, max_value=100_000)

    def __init__(self, query: QueryDict, served: Served) -> None:
        super().__init__(query)
        self.classes = {each.pk: each for each in served.classes}
        choices = [("", "Any"), *((each.pk, each.title) for each in served.classes)]
        for name, field in self.fields.items():
            field.required = False
            if name in ("predicted", "label") and isinstance(field, forms.ChoiceField):
                field.choices = choices

    def wanted(self) -> reviewing.Filter:
        given = self.cleaned_data
        _, lowest, highest = CONFIDENCES.get(given["confidence"], ("", None, None))
        return reviewing.Filter(
            predicted=self.classes.get(given["predicted"]),
            label=self.classes.get(given["label"]),
            min_confidence=lowest,
            max_confidence=highest,
            **{name: given[name] for name in ("show", "split", "phrase", "order") if given[name]},
        )


@for_reviewers
def review(request: PageRequest, member: Member) -> HttpResponse:
    if not serving.live_version(member.project):
        return _no_model(request, member.project)
    served = _served(member.project, request.GET.get("version"))
    if not request.GET and member.project.tally.labels:
        # It opens on the posts that have people's side too.
        return redirect(f"{request.path}?show=labelled")
    form = FilterForm(request.GET, served)
    shown = _about(served) | {"form": form}
    if form.is_valid():
        number = form.cleaned_data["page"] or 1
        found = reviewing.page(served, form.wanted(), number)
        shown |= {
            "rows": [
                (row, probing.Probe(served, row.post.text, row.prediction, row.prediction))
                for row in found.rows
            ],
            "filtered": form.wanted() != reviewing.Filter(),
            "number": number,
            "has_more": found.has_more,
            "backlog": served.version.live and scoring.backlog(member.project),
        }
    return render(request, "frontend/attention.html", shown)


@for_reviewers
def probe(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """The model's side of a post, with words hidden or beside another version."""
    post = get_object_or_404(member.project.posts, pk=id)
    shown = _probed(member.project, post.text, request.GET, f"probe-{id}") | {"post": post}
    return render(request, "frontend/attention_probe.html", shown)


@for_reviewers
def label(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """People's side of a post, or with `correct` the form that changes it."""
    post = get_object_or_404(member.project.posts.select_related("wording"), pk=id)
    served = _served(member.project, request.GET.get("version"))
    [row] = reviewing.rows(served, [post.wording])
    shown = _about(served) | {"row": row}
    if "correct" not in request.GET:
        return render(request, "frontend/attention_label.html", shown | {"returning": True})
    shown["marking"] = {
        "pieces": post_json(row.post)["pieces"],
        "spans": row.human_spans,
        "suggested": row.predicted_spans,
    }
    return render(request, "frontend/attention_correct.html", shown)


@for_reviewers
def try_text(request: PageRequest, member: Member) -> HttpResponse:
    if not serving.live_version(member.project):
        return _no_model(request, member.project)
    if request.method != "POST":
        shown = _about(serving.live(member.project)) | {"longest": reviewing.LONGEST_TRIED}
        return render(request, "frontend/attention_try.html", shown)
    text = request.POST.get("text", "")
    if not words.tokens(text):
        return HttpResponse()
    shown = _probed(member.project, text, request.POST, "probe") | {"text": text}
    return render(request, "frontend/attention_probe.html", shown)


@for_reviewers
def leaned_on(request: PageRequest, member: Member) -> HttpResponse:
    if not serving.live_version(member.project):
        return _no_model(request, member.project)
    served = serving.live(member.project)
    found = phrases.of_model(served) if served.explains else {}
    by_class = [(each, found.get(each.pk, [])) for each in served.classes]
    return render(
        request, "frontend/attention_phrases.html", _about(served) | {"by_class": by_class}
    )


def _no_model(request: PageRequest, project: Project) -> HttpResponse:
    return render(request, "frontend/attention_base.html", {"trainings": trainings(project)})


def _served(project: Project, number: str | None) -> Served:
    if number and not (number.isdecimal() and len(number) < 10):
        raise Problem(f"“{number}” is not a version’s number. The model page lists them.")
    served = serving.numbered_or_live(project, int(number) if number else None)
    served.require_files()
    return served


def _about(served: Served) -> dict[str, Any]:
    project = served.version.project
    by_id = project.classes.in_bulk()
    usable = project.versions.exclude(folder="")
    return {
        "served": served,
        "version": served.version,
        "class_by_id": by_id,
        # With no attention to show yet, the page follows the training that will bring it.
        "trainings": [] if served.explains else trainings(project),
        # A model imported with other classes is only something to train from.
        "versions": [each for each in usable if by_id.keys() >= set(each.class_ids)],
    }


def _probed(project: Project, text: str, asked: QueryDict, key: str) -> dict[str, Any]:
    served = _served(project, asked.get("version"))
    every, ticked = range(len(words.tokens(text))), set(asked.getlist("hidden"))
    hidden = {index for index in every if str(index) in ticked}
    if hide := asked.get("hide"):
        rationale = set(reviewing.probe(served, text).rationale or ())
        hidden = {"rationale": rationale, "the rest": set(every) - rationale}.get(hide, set())
    other = asked.get("compare")
    return _about(served) | {
        "probe": probing.of(served, text, hidden, key),
        "other": other and probing.of(_served(project, other), text, hidden),
    }
