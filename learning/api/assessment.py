from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import classes
from annotation.api.access import ProjectView
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from learning import assessment
from learning.plateau import FEWEST_LABELS


class CurvePointSerializer(serializers.Serializer):
    labels = serializers.IntegerField()
    macro_f1 = serializers.FloatField()
    low = serializers.FloatField(help_text="With `high`, a 95% interval.")
    high = serializers.FloatField()


class VerdictSerializer(serializers.Serializer):
    state = serializers.CharField(help_text="`paying`, `flat` or `unclear`.")
    text = serializers.CharField()


class CurveSerializer(serializers.Serializer):
    made_at = serializers.DateTimeField()
    method = serializers.CharField(source="curve.method")
    cross_validated = serializers.BooleanField(source="curve.cross_validated")
    curve = CurvePointSerializer(source="curve.points", many=True)
    labels = VerdictSerializer(help_text="Whether more labels still pay.")
    rationales = VerdictSerializer(help_text="Whether more rationales still pay.")


class MistakeSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    labels = serializers.ListField(child=serializers.CharField())
    suggested = serializers.ListField(child=serializers.CharField())
    confidence = serializers.FloatField()


class LearningCurve(ProjectView):
    writes = Role.REVIEWER

    @extend_schema(responses=CurveSerializer)
    def get(self, request: Request, project: str) -> Response:
        """The learning curve, and whether more labels or more rationales still pay."""
        if found := assessment.latest(self.project):
            return Response(CurveSerializer(found).data)
        raise NotFound(f"There is no curve yet. It takes {FEWEST_LABELS} training labels.")

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Draw the curve and look for mistakes now. It also happens as the labels grow."""
        return Response(JobSerializer(assessment.request(self.project)).data, status=202)


class Mistakes(ProjectView):
    reads = Role.REVIEWER

    @extend_schema(responses=MistakeSerializer(many=True))
    def get(self, request: Request, project: str) -> Response:
        """The labels that the model, trained without them, confidently contradicts."""
        names = classes.names(self.project)
        rows = [
            {
                "id": each.post.external_id,
                "text": each.post.text,
                "labels": [names[pk] for pk in each.classes],
                "suggested": [names[pk] for pk in each.suggested],
                "confidence": each.confidence,
            }
            for each in assessment.mistakes(self.project)
        ]
        return Response(MistakeSerializer(rows, many=True).data)
