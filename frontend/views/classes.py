from collections import Counter

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation import classes
from annotation.models import Member, Project, Role
from frontend.pages import PageRequest, problems_on, project_page


class NewClassForm(forms.Form):
    name = forms.CharField(max_length=classes.LONGEST_NAME)
    description = forms.CharField(label="What belongs in it", required=False)


class ClassForm(NewClassForm):
    name = forms.CharField(
        max_length=classes.LONGEST_NAME,
        help_text="As files spell it. Renaming keeps its labels and the live model.",
    )
    description = forms.CharField(
        label="What belongs in it", required=False, widget=forms.Textarea({"rows": 2})
    )
    keywords = forms.CharField(
        required=False,
        max_length=1000,
        help_text="Separated by commas. They help find its first posts, above all if it is rare.",
    )
    examples = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text="Typical posts, one to a line. Annotators see them with the guidelines.",
    )
    needs_rationale = forms.BooleanField(
        label="Ask for rationales",
        required=False,
        help_text="Turn this off for a class such as “irrelevant”, where no words are to blame.",
    )
    actionable = forms.BooleanField(
        label="Its posts call for a response",
        required=False,
        help_text="Triage puts the posts of actionable classes first.",
    )
    in_briefings = forms.BooleanField(label="Include it in briefings", required=False)


def label_counts(project: Project) -> Counter[int]:
    """By class id."""
    counts: Counter[int] = Counter()
    for class_ids, count in project.labels.values_list("classes").annotate(Count("pk")):
        counts.update(dict.fromkeys(class_ids, count))
    return counts


@project_page(reads=Role.MANAGER)
def listing(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    form = NewClassForm(request.POST or None)
    if form.is_valid():
        with problems_on(form):
            added = classes.add(project, **form.cleaned_data)
            messages.success(request, f"“{added.title}” is added.")
            return redirect("classes", project.slug)
    counts = label_counts(project)
    rows = [(each, counts[each.pk]) for each in project.classes.select_related("merged_into")]
    shown = {
        "form": form,
        "active": [row for row in rows if not row[0].retired],
        "retired": [row for row in rows if row[0].retired],
    }
    return render(request, "frontend/classes.html", shown)


@project_page(reads=Role.MANAGER)
def edit(request: PageRequest, member: Member, id: int) -> HttpResponse:
    project = member.project
    post_class = get_object_or_404(project.classes, pk=id, merged_into=None)
    form = ClassForm(request.POST or None, initial=model_to_dict(post_class))
    if form.is_valid():
        with problems_on(form):
            classes.change(post_class, **form.cleaned_data)
            messages.success(request, f"“{post_class.title}” is saved.")
            return redirect("classes", project.slug)
    shown = {
        "form": form,
        "class": post_class,
        "labels": label_counts(project)[post_class.pk],
        "others": [each for each in project.active_classes() if each != post_class],
    }
    return render(request, "frontend/class.html", shown)


@require_POST
@project_page()
def act(request: PageRequest, member: Member, id: int) -> HttpResponse:
    project = member.project
    post_class = get_object_or_404(project.classes, pk=id)
    match action := request.POST.get("action"):
        case "up" | "down":
            classes.move(post_class, -1 if action == "up" else 1)
        case "retire" | "restore":
            classes.change(post_class, retired=action == "retire")
            messages.success(request, f"“{post_class.title}” is {action}d. Its labels are kept.")
        case "merge":
            [target] = classes.named(project, [request.POST.get("into", "")])
            classes.merge(post_class, target)
            messages.success(request, f"“{post_class.title}” is now part of “{target.title}”.")
    return redirect("classes", project.slug)
