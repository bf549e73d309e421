from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import hints
from annotation.api.access import ProjectView


class HintQuestionSerializer(serializers.Serializer):
    question = serializers.CharField(allow_blank=True, help_text="Blank: it is not asked.")
    answers = serializers.ListField(child=serializers.CharField(), max_length=hints.MOST_ANSWERS)
    renamed = serializers.DictField(
        child=serializers.CharField(),
        default=dict,
        write_only=True,
        help_text="For an old answer, the one that takes over its posts.",
    )
    counts = serializers.DictField(
        child=serializers.IntegerField(), read_only=True, help_text="The labels with each hint."
    )


class HintQuestion(ProjectView):
    @extend_schema(responses=HintQuestionSerializer)
    def get(self, request: Request, project: str) -> Response:
        """The project's extra question. An annotation answers it with its `hint`."""
        asked = {"question": self.project.hint_question, "answers": self.project.hint_answers}
        return Response(asked | {"counts": hints.counts(self.project)})

    @extend_schema(request=HintQuestionSerializer, responses=HintQuestionSerializer)
    def put(self, request: Request, project: str) -> Response:
        """Set the question and its answers. Posts keep the hints that they were given."""
        hints.ask(self.project, **self.body(HintQuestionSerializer))
        return self.get(request, project)
