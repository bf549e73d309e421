from typing import NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation import language_mix, readers
from annotation.models import Member, Role
from frontend.pages import PageRequest, problems_on, project_page
from frontend.templatetags.languages import languages_read
from learning import choices, fluency

MOST_SHOWN = 10  # a large stream has a few posts in each of fifty languages


class Row(NamedTuple):
    code: str
    texts: int
    share: float
    readers: list[str]  # those who said that they read it
    lacking: bool  # in the encoder
    ticked: bool


class OthersForm(forms.Form):
    others = forms.CharField(
        label="Other languages",
        required=False,
        max_length=300,
        widget=forms.TextInput({"placeholder": "Nepali, Hindi"}),
        help_text="For posts that are yet to come. Separate them with commas.",
    )


@project_page(writes=Role.ANNOTATOR)
def own(request: PageRequest, member: Member) -> HttpResponse:
    return _page(request, member, member)


@project_page(reads=Role.MANAGER)
def of_member(request: PageRequest, member: Member, id: int) -> HttpResponse:
    return _page(request, member, get_object_or_404(member.project.members, pk=id))


def _page(request: PageRequest, member: Member, reader: Member) -> HttpResponse:
    project, sent = member.project, request.method == "POST"
    form = OthersForm(request.POST if sent else None)
    ticked = request.POST.getlist("read") if sent else reader.languages
    if form.is_valid():
        with problems_on(form):
            others = filter(str.strip, form.cleaned_data["others"].split(","))
            readers.declare(reader, [*ticked, *others])
            who = "You now get" if reader == member else f"{reader.user} now gets"
            messages.success(request, f"{who} posts in {languages_read(reader.languages)}.")
            return redirect("annotate" if reader == member else "team", project.slug)

    encoder, counts = choices.encoder(project), language_mix.counts(project)
    team = readers.annotators(project)
    rows = [
        Row(
            code,
            texts=counts.get(code, 0),
            share=counts.get(code, 0) / max(project.tally.wordings, 1),
            readers=[each.user.username for each in team if code in each.languages],
            lacking=fluency.lacks(encoder, code),
            ticked=code in ticked,
        )
        for code in dict.fromkeys([*counts, *reader.languages])
    ]
    rare = [row for row in rows[MOST_SHOWN:] if row.code and not row.ticked]
    shown = {
        "reader": reader,
        "form": form,
        "rows": [row for row in rows if row not in rare],
        "rare": rare,
        "given_any": [each.user.username for each in team if not each.languages],
        "encoder": encoder,
        "why": fluency.why(project),
        "warning": fluency.warning(encoder, counts),
    }
    return render(request, "frontend/languages.html", shown)
