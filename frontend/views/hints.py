from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import hints
from annotation.models import Member, Role
from frontend.pages import PageRequest, problems_on, project_page

FEWEST_ROWS, SPARE_ROWS = 6, 2


class QuestionForm(forms.Form):
    question = forms.CharField(
        required=False,
        max_length=hints.LONGEST_QUESTION,
        widget=forms.TextInput({"placeholder": "Who is speaking?", "dir": "auto"}),
        help_text="Empty it to stop asking. Posts keep the answers that they have.",
    )


@project_page(reads=Role.MANAGER)
def question(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    form = QuestionForm(request.POST or None, initial={"question": project.hint_question})
    # Each row says what it held, so that typing over an answer renames it.
    pairs = [(each, each) for each in project.hint_answers]
    if form.is_bound:
        pairs = list(zip(request.POST.getlist("was"), request.POST.getlist("answer"), strict=False))
    if form.is_valid():
        with problems_on(form):
            answers = [typed for _, typed in pairs if typed.strip()]
            renamed = {was: typed for was, typed in pairs if was and typed.strip()}
            hints.ask(project, form.cleaned_data["question"], answers, renamed)
            done = "The question is saved." if project.hint_question else "No question is asked."
            messages.success(request, done)
            return redirect("hint", project.slug)
    counts = hints.counts(project)
    shown = {
        "form": form,
        "rows": _rows(pairs, counts),
        "longest": hints.LONGEST_ANSWER,
        "most": hints.MOST_ANSWERS,
        "dropped": [each for each in counts.items() if each[0] not in project.hint_answers],
    }
    return render(request, "frontend/hint.html", shown)


def _rows(pairs: list[tuple[str, str]], counts: dict[str, int]) -> list[dict[str, Any]]:
    used = [pair for pair in pairs if any(pair)]
    padded = used + [("", "")] * max(FEWEST_ROWS - len(used), SPARE_ROWS)
    return [
        {"key": key, "was": was, "answer": typed, "labels": counts.get(was, 0)}
        for key, (was, typed) in zip(hints.KEYS, padded, strict=False)
    ]
