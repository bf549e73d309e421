from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import saving
from annotation.models import Member, PostClass, Role
from frontend.pages import PageRequest, project_page
from jobs import service as jobs
from jobs.problem import Problem
from learning import assessment, plateau

SHOWN = 40  # the list is worked from the top, so the rest move up rather than wait on other pages


class ChoiceForm(forms.Form):
    """Both answers come back with the choice, so that it can be reversed on the spot."""

    keep = forms.ModelMultipleChoiceField(PostClass.objects.none())
    change = forms.ModelMultipleChoiceField(PostClass.objects.none())
    choice = forms.ChoiceField(choices={"keep": "Keep", "change": "Change"})

    def __init__(self, request: PageRequest) -> None:
        super().__init__(request.POST)
        for field in self.fields.values():
            if isinstance(field, forms.ModelMultipleChoiceField):
                field.queryset = request.member.project.classes.all()


@project_page(reads=Role.REVIEWER, writes=Role.REVIEWER)
def listing(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        assessment.request(project)
        return redirect("mistakes", project.slug)
    found = assessment.mistakes(project)
    shown = {
        "mistakes": found[:SHOWN],
        "more": len(found[SHOWN:]),
        "assessed": assessment.latest(project),
        "job": jobs.latest("assess", project.pk),
        "fewest_labels": plateau.FEWEST_LABELS,
        "class_by_id": project.classes.in_bulk(),
    }
    return render(request, "frontend/mistakes.html", shown)


@require_POST
@project_page(writes=Role.REVIEWER)
def decide(request: PageRequest, member: Member, id: int) -> HttpResponse:
    post = get_object_or_404(member.project.posts, pk=id)
    form = ChoiceForm(request)
    if not form.is_valid():
        raise Problem("The classes have changed since this list was made. Reload the page.")
    given = form.cleaned_data
    saving.label_all(member, [post.wording_id], list(given[given["choice"]]))
    shown = {
        "post": post,
        "choice": given["choice"],
        "keep": [each.pk for each in given["keep"]],
        "change": [each.pk for each in given["change"]],
        "class_by_id": member.project.classes.in_bulk(),
    }
    return render(request, "frontend/mistakes_choice.html", shown)
