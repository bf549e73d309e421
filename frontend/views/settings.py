from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import projects
from annotation.models import Member, Role
from frontend.forms import PercentField, time_zones
from frontend.pages import PageRequest, problems_on, project_page
from learning.selection import strategies

LARGEST_COUNT = 1_000_000


def _choices(setting: str, in_words: Callable[[str], str]) -> list[tuple[str, str]]:
    """Blank follows Tocsin's default, also when that changes."""
    values = projects.choices(setting)
    return [("", f"Default · {in_words(values[0])}"), *((each, in_words(each)) for each in values)]


def _strategy_in_words(name: str) -> str:
    strategy = strategies.named(name)
    return f"{strategy.title}: {strategy.summary}"


class SettingsForm(forms.Form):
    name = forms.CharField(
        max_length=100, help_text="Links and scripts keep working if it changes."
    )
    time_zone = forms.ChoiceField(
        choices=time_zones,
        help_text="Times are shown in this zone. A file’s times are read in it if they name none.",
    )
    guidelines = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
        help_text="Annotators see these with one key. Say what to do when a post fits two classes.",
    )
    multi_label = forms.BooleanField(label="A post may have several classes", required=False)
    priorities = forms.BooleanField(
        label="Ask how urgent each post is",
        required=False,
        help_text="From irrelevant to critical. The model learns it, and triage ranks by it.",
    )
    alert_level = forms.FloatField(
        label="Urgency from which a post is critical",
        min_value=0.05,
        max_value=1,
        step_size=0.01,
        help_text="Triage marks these as alerts, and the webhook announces them. A person’s “high” "
        "is 0.75, and “critical” is 1. Raise it for fewer alerts.",
    )
    learned_order = forms.BooleanField(
        label="Also order the feed by authors’ followers, links and the like",
        required=False,
        help_text="A second model, LambdaMART, learns this from 50 or more validation posts.",
    )
    suggestions = forms.BooleanField(
        label="Show the model’s answer as a suggestion",
        required=False,
        help_text="Much quicker, though people lean toward what they are shown. Held-out posts "
        "never show one.",
    )
    overlap_share = PercentField(
        label="Posts that go to several people (%)",
        help_text="They answer blind, which measures how well the team agrees.",
    )
    overlap_opinions = forms.IntegerField(
        label="People for each of those", min_value=2, max_value=9
    )
    rationale_share = PercentField(
        label="Labels that get a rationale (%)",
        help_text="The others are asked for a class alone.",
    )
    rationale_count = forms.IntegerField(
        label="Or a fixed number of rationales",
        required=False,
        min_value=0,
        max_value=LARGEST_COUNT,
        help_text="Leave it empty to use the share.",
    )
    strategy = forms.ChoiceField(
        label="How the next posts are chosen",
        required=False,
        choices=lambda: _choices("strategy", _strategy_in_words),
        help_text="People always see why a post was chosen.",
    )
    retrain_every = forms.IntegerField(
        label="Retrain after this many new labels",
        min_value=0,
        max_value=LARGEST_COUNT,
        help_text="A large project waits for a fifth more labels. With 0, only Retrain trains.",
    )
    held_out_share = PercentField(
        label="Posts held out to measure the model (%)",
        most=50,
        help_text="The model never trains on them. A change applies to posts imported later.",
    )
    encoder = forms.ChoiceField(
        label="The language model that training starts from",
        required=False,
        choices=lambda: [("", "By the posts’ languages"), *_choices("encoder", str)[1:]],
        help_text="Left to itself, Tocsin takes the multilingual one when enough posts are not in "
        "English. Whoever runs this server can allow others.",
    )


@project_page(reads=Role.MANAGER)
def settings(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    form = SettingsForm(request.POST or None, initial=model_to_dict(project))
    if form.is_valid():
        with problems_on(form):
            projects.change(project, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("settings", project.slug)
        project.refresh_from_db()
    return render(request, "frontend/settings.html", {"form": form})
