import tempfile

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import ProjectView
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from jobs.problem import Problem
from learning import learners, portable, teachers, training, versions
from learning.models import ModelVersion


class TrainingSerializer(serializers.Serializer):
    model = serializers.ChoiceField(
        list(learners.LEARNERS), source="kind", default=learners.DEFAULT
    )
    encoder = serializers.CharField(default="", allow_blank=True, max_length=300)
    layers = serializers.IntegerField(default=None, help_text="Keep only the encoder's lowest.")
    seed = serializers.IntegerField(default=0)
    rationale_share = serializers.FloatField(
        default=None,
        min_value=0,
        max_value=1,
        help_text="Use rationales on at most this share of the labels. Default: all there are.",
    )
    epochs = serializers.IntegerField(default=None, min_value=1, max_value=100)
    alignment = serializers.FloatField(default=None, help_text="The attention loss's weight, λ.")
    schedule = serializers.CharField(default=None, help_text="`joint` or `two-phase`.")
    teachers = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        max_length=teachers.MOST,
        help_text="The slugs of other projects that you manage, whose live models it imitates.",
    )


class VersionSerializer(serializers.ModelSerializer):
    model = serializers.CharField(source="kind")
    has_files = serializers.SerializerMethodField()

    class Meta:
        model = ModelVersion
        fields = [
            *["number", "model", "origin", "live", "note", "has_files", "settings", "data"],
            *["scores", "seconds", "created_at"],
        ]

    def get_has_files(self, version: ModelVersion) -> bool:
        return bool(version.folder)


class ModelFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class VersionView(ProjectView):
    def version(self, number: int) -> ModelVersion:
        return get_object_or_404(self.project.versions, number=number)


class Train(ProjectView):
    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Start a training, whose model goes live. Follow or cancel it as a job."""
        options = training.Options(**self.body(TrainingSerializer))
        allowed = {each.slug for each in teachers.open_to(self.member.user, self.project)}
        if unknown := [slug for slug in options.teachers if slug not in allowed]:
            raise Problem(f"“{unknown[0]}” is no other project of yours with a fine-tuned model.")
        job = training.request(self.project, options)
        return Response(JobSerializer(job).data, status=202)


class Versions(ProjectView):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(responses=VersionSerializer(many=True), operation_id="models_list")
    def get(self, request: Request, project: str) -> Response:
        """Every model version, the newest first."""
        return Response(VersionSerializer(self.project.versions.all(), many=True).data)

    @extend_schema(request=ModelFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Import a model file, which goes live."""
        job = portable.request(self.project, self.body(ModelFileSerializer)["file"])
        return Response(JobSerializer(job).data, status=202)


class OneVersion(VersionView):
    serializer_class = VersionSerializer

    def get(self, request: Request, project: str, number: int) -> Response:
        """A version's data, settings and scores."""
        return Response(VersionSerializer(self.version(number)).data)

    def delete(self, request: Request, project: str, number: int) -> Response:
        """Delete the files of a version that is not live."""
        versions.delete(self.version(number))
        return Response(status=204)


class Promote(VersionView):
    @extend_schema(request=None, responses=VersionSerializer)
    def post(self, request: Request, project: str, number: int) -> Response:
        """Make a version live, or roll back to it."""
        versions.promote(version := self.version(number))
        return Response(VersionSerializer(version).data)


class ModelFile(VersionView):
    reads = Role.MANAGER

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, project: str, number: int) -> FileResponse:
        """Download a version as one file."""
        version = self.version(number)
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        portable.export(version, file)
        file.seek(0)
        name = portable.file_name(version)
        return FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")
