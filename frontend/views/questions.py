"""The standing questions, and the form that writes one. The table of posts shows their answers."""

import re
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.models import Member, Role
from frontend.pages import PageRequest, problems_on, project_page
from monitoring.questions import questions


class EntriesField(forms.CharField):
    """A list, typed with this separator or one to a line."""

    def __init__(self, separator: str, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(required=False, widget=widget, **options)
        self.separator = separator

    def prepare_value(self, value: Any) -> Any:
        return self.separator.join(value) if isinstance(value, tuple) else value

    def clean(self, value: Any) -> list[str]:
        return re.split(rf"[\n{self.separator[0]}]", super().clean(value))


class QuestionForm(forms.Form):
    name = forms.CharField(max_length=questions.LONGEST_NAME)
    keywords = EntriesField(", ", 2, help_text="Words that such posts have, separated by commas.")
    templates = EntriesField(
        "\n", 7, help_text="Fragments, one to a line, such as “NUMBER wells are dry in LOCATION”."
    )
    examples = EntriesField(
        "\n", 7, label="Example posts", help_text="One to a line. Invented ones will do."
    )


@project_page()
def listing(request: PageRequest, member: Member) -> HttpResponse:
    shown = {"questions": questions.every(member.project)}
    return render(request, "frontend/posts_questions.html", shown)


@project_page(reads=Role.REVIEWER, writes=Role.REVIEWER)
def edit(request: PageRequest, member: Member, slug: str = "") -> HttpResponse:
    project = member.project
    question = questions.named(project, slug) if slug else None
    if question and request.POST.get("action") == "delete":
        questions.delete(project, question)
        return redirect("questions", project.slug)
    query = request.GET.get("query", "").replace('"', "")
    started = {"name": query[: questions.LONGEST_NAME].capitalize(), "templates": query}
    form = QuestionForm(
        request.POST or None, initial=question.query._asdict() if question else started
    )
    if form.is_valid():
        with problems_on(form):
            if question:
                saved = questions.change(project, question, **form.cleaned_data)
            else:
                saved = questions.add(project, **form.cleaned_data)
            return redirect(reverse("posts", args=[project.slug], query={"question": saved.slug}))
    return render(request, "frontend/posts_question.html", {"form": form, "question": question})
