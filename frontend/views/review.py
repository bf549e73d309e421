from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from rest_framework import serializers

from annotation import access, classes, flags, reviewing, saving, words
from annotation.api.errors import valid
from annotation.api.shapes import hint_field, names_field, post_json, priority_field
from annotation.models import Annotation, Member, Role
from frontend.pages import PageRequest, back, project_page
from jobs.problem import Problem


class AnswerSerializer(serializers.Serializer):
    post = serializers.CharField(trim_whitespace=False)
    labels = names_field(default=list)
    priority = priority_field(default=None)
    hint = hint_field(default=None)
    starts = serializers.ListField(child=serializers.IntegerField(), default=list)
    ends = serializers.ListField(child=serializers.IntegerField(), default=list)


@project_page(reads=Role.REVIEWER)
def cases(request: PageRequest, member: Member) -> HttpResponse:
    page = Paginator(reviewing.open_cases(member.project), 1).get_page(request.GET.get("page"))
    context = case_context(member, reviewing.first_case(page[0])) if page else {}
    return render(request, "frontend/review.html", context | {"page": page})


@project_page(reads=Role.REVIEWER)
def agreement(request: PageRequest, member: Member) -> HttpResponse:
    agreed, by_id = reviewing.measure_agreement(member.project), member.project.classes.in_bulk()
    confused = [(by_id[one], by_id[other], count) for one, other, count in agreed.confused[:12]]
    return render(
        request, "frontend/review_agreement.html", {"agreed": agreed, "confused": confused}
    )


@require_POST
@project_page(writes=Role.ANNOTATOR)
def answer(request: PageRequest, member: Member) -> HttpResponse:
    """A reviewer's answer settles the post and its flags. An annotator's is one more opinion."""
    fields = valid(AnswerSerializer(data=request.POST))
    post = access.post(member.project, fields["post"])
    chosen = classes.named(member.project, fields["labels"])
    spans = list(zip(fields["starts"], fields["ends"], strict=False))
    if not chosen:
        raise Problem("Choose a class first.")
    ruling = member.may(Role.REVIEWER)
    with transaction.atomic():
        more = {"priority": fields["priority"], "hint": fields["hint"], "ruling": ruling}
        saving.save(member, post, chosen, spans or None, **more)
        if ruling:
            flags.resolve(post)
    messages.success(request, f"Saved as {', '.join(each.title for each in chosen)}.")
    return back(request)


@require_POST
@project_page(writes=Role.REVIEWER)
def dismiss(request: PageRequest, member: Member) -> HttpResponse:
    flags.resolve(access.post(member.project, request.POST.get("post", "")))
    return back(request)


def case_context(member: Member, case: reviewing.Case) -> dict[str, Any]:
    """What the templates `parts/opinions.html` and `parts/answer.html` need."""
    label = case.label
    return {
        "case": case,
        "classes": member.project.active_classes(),
        "class_by_id": member.project.classes.in_bulk(),
        "priorities": Annotation.Priority.choices,
        "marking": {
            "pieces": post_json(case.post)["pieces"],
            "spans": words.spans_of(case.post.text, (label and label.rationale) or ()),
        },
    }
