from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import ProjectView
from annotation.models import Role
from monitoring.questions import questions
from monitoring.questions.questions import Standing


def _part(note: str) -> serializers.ListField:
    entry = serializers.CharField(allow_blank=True, max_length=questions.LONGEST_ENTRY)
    return serializers.ListField(
        child=entry, required=False, max_length=questions.MOST_ENTRIES, help_text=note
    )


class QuestionSerializer(serializers.Serializer):
    slug = serializers.CharField(
        read_only=True, help_text="The `question` of a search or briefing."
    )
    name = serializers.CharField(max_length=questions.LONGEST_NAME)
    keywords = _part("Words that such posts often have.")
    templates = _part("Fragments of the facts wanted, with NUMBER and LOCATION as blanks.")
    examples = _part("Whole posts.")
    ready = serializers.BooleanField(read_only=True, help_text="It comes with Tocsin.")
    saved = serializers.BooleanField(read_only=True, help_text="The team wrote or changed it.")


def as_json(question: Standing) -> dict[str, Any]:
    slug, query, ready, saved = question
    return {"slug": slug, **query._asdict(), "ready": ready, "saved": saved}


class Questions(ProjectView):
    writes = Role.REVIEWER

    @extend_schema(responses=QuestionSerializer(many=True), operation_id="questions_list")
    def get(self, request: Request, project: str) -> Response:
        """The standing questions. `search/` and `briefings/` answer them."""
        return Response([as_json(each) for each in questions.every(self.project)])

    @extend_schema(request=QuestionSerializer, responses={201: QuestionSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Add a standing question."""
        added = questions.add(self.project, **self.body(QuestionSerializer))
        return Response(as_json(added), status=201)


class OneQuestion(ProjectView):
    writes = Role.REVIEWER

    def question(self, slug: str) -> Standing:
        if found := questions.find(self.project, slug):
            return found
        raise Http404(f"{self.project} has no standing question “{slug}”.")

    @extend_schema(responses=QuestionSerializer)
    def get(self, request: Request, project: str, slug: str) -> Response:
        """A standing question."""
        return Response(as_json(self.question(slug)))

    @extend_schema(request=QuestionSerializer, responses=QuestionSerializer)
    def patch(self, request: Request, project: str, slug: str) -> Response:
        """Change a question, also a ready one."""
        changes = self.body(QuestionSerializer, partial=True)
        return Response(as_json(questions.change(self.project, self.question(slug), **changes)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str, slug: str) -> Response:
        """Delete a question. A ready one goes back to how it was shipped."""
        questions.delete(self.project, self.question(slug))
        return Response(status=204)


urlpatterns = [
    path("questions/", Questions.as_view(), name="questions"),
    path("questions/<str:slug>/", OneQuestion.as_view(), name="question"),
]
