from dataclasses import asdict

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, classes, flags, reviewing
from annotation.api.access import ProjectView
from annotation.api.shapes import AnnotationSerializer, annotation_json
from annotation.models import Flag, Role

MOST_CASES = 50


class OpenFlagSerializer(serializers.ModelSerializer):
    by = serializers.CharField(source="raised_by.username")

    class Meta:
        model = Flag
        fields = ["by", "comment", "created_at"]


class CaseSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    opinions = AnnotationSerializer(many=True)
    flags = OpenFlagSerializer(many=True)


class Agreement(ProjectView):
    reads = Role.REVIEWER

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, project: str) -> Response:
        """Krippendorff's alpha on classes and word F1 on rationales, overall and per pair."""
        agreed, names = reviewing.measure_agreement(self.project), classes.names(self.project)
        return Response(
            {
                "texts": agreed.units,
                "overall": asdict(agreed.overall),
                "people": {name: asdict(figures) for name, figures in agreed.people.items()},
                "pairs": [{"people": pair, **asdict(each)} for pair, each in agreed.pairs.items()],
                "confused": [
                    {"classes": [names[one], names[other]], "count": count}
                    for one, other, count in agreed.confused
                ],
            }
        )


class Cases(ProjectView):
    reads = Role.REVIEWER

    @extend_schema(responses=CaseSerializer(many=True), operation_id="review_list")
    def get(self, request: Request, project: str) -> Response:
        """The first 50 disputed or flagged posts. An annotation with `ruling` settles one."""
        names = classes.names(self.project)
        cases = map(reviewing.first_case, reviewing.open_cases(self.project)[:MOST_CASES])
        return Response(
            [
                {
                    "id": case.post.external_id,
                    "text": case.post.text,
                    "opinions": [annotation_json(each, names) for each in case.opinions],
                    "flags": OpenFlagSerializer(case.flags, many=True).data,
                }
                for case in cases
            ]
        )


class PostFlags(ProjectView):
    writes = Role.REVIEWER

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str, post: str) -> Response:
        """Mark a post's flags as dealt with."""
        flags.resolve(access.post(self.project, post))
        return Response(status=204)
