from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import imports, previews
from annotation.api.access import ProjectView
from annotation.api.jobs import JobSerializer
from annotation.formats import READABLE
from annotation.models import Import, Role
from annotation.reading.options import DATE_ORDERS, Options, named_columns


class ImportOptionsSerializer(serializers.Serializer):
    format = serializers.ChoiceField(
        READABLE, default="", allow_blank=True, help_text="If it is not recognised."
    )
    column = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        default=list,
        help_text="FIELD=NAME names the column that holds a field. FIELD= says that none does.",
    )
    date_order = serializers.ChoiceField(DATE_ORDERS, default="", allow_blank=True)
    time_zone = serializers.CharField(
        default="", allow_blank=True, help_text="For times that name none."
    )
    encoding = serializers.CharField(default="", allow_blank=True)
    skip_refused = serializers.BooleanField(
        default=False, help_text="Leave out the rows that can't be read."
    )


class UploadSerializer(ImportOptionsSerializer):
    file = serializers.FileField()
    hold = serializers.BooleanField(
        default=False, help_text="Only keep it, to be previewed and then started."
    )


class ImportSerializer(serializers.ModelSerializer):
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Import
        fields = ["id", "name", "state", "options", "report", "job", "created_at"]


class PreviewSerializer(serializers.Serializer):
    format = serializers.CharField()
    columns = serializers.ListField(child=serializers.CharField())
    found = serializers.DictField(
        child=serializers.CharField(), help_text="The column for each field."
    )
    posts = serializers.ListField(child=serializers.DictField(), help_text="In Tocsin's JSON.")
    report = serializers.DictField(help_text="On the first rows alone.")
    doubtful_date = serializers.CharField(help_text="One that needs a `date_order`.")
    fault = serializers.CharField(help_text="Why no post can be shown.")


def options_of(fields: dict[str, Any]) -> Options:
    return Options(columns=named_columns(fields.pop("column")), **fields)


class ImportView(ProjectView):
    reads = Role.MANAGER

    def source(self, id: int) -> Import:
        return get_object_or_404(self.project.imports, pk=id)


class Imports(ImportView):
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ImportSerializer(many=True), operation_id="imports_list")
    def get(self, request: Request, project: str) -> Response:
        """The latest imports, with their reports."""
        latest = self.project.imports.select_related("job")[:100]
        return Response(ImportSerializer(latest, many=True).data)

    @extend_schema(
        request=UploadSerializer, responses={201: ImportSerializer, 202: ImportSerializer}
    )
    def post(self, request: Request, project: str) -> Response:
        """Upload a file, which a worker then imports. Follow its `job`, and read its `report`."""
        fields = self.body(UploadSerializer)
        file, hold = fields.pop("file"), fields.pop("hold")
        options = options_of(fields)
        source = imports.receive(self.project, self.user, file)
        if not hold:
            imports.start(source, options)
        return Response(ImportSerializer(source).data, status=201 if hold else 202)


class OneImport(ImportView):
    serializer_class = ImportSerializer

    def get(self, request: Request, project: str, id: int) -> Response:
        """An import's progress and report."""
        return Response(ImportSerializer(self.source(id)).data)

    def delete(self, request: Request, project: str, id: int) -> Response:
        """Discard an upload of which nothing is stored."""
        imports.discard(self.source(id))
        return Response(status=204)


class Preview(ImportView):
    @extend_schema(parameters=[ImportOptionsSerializer], responses=PreviewSerializer)
    def get(self, request: Request, project: str, id: int) -> Response:
        """How an upload's first rows are read with these options."""
        preview = previews.of(self.source(id), options_of(self.query(ImportOptionsSerializer)))
        posts = [
            each.as_json(multi_label=any(len(one.labels) > 1 for one in each.answers))
            for each in preview.posts
        ]
        return Response(vars(preview) | {"posts": posts, "report": preview.report.as_json()})


class Start(ImportView):
    @extend_schema(request=ImportOptionsSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, project: str, id: int) -> Response:
        """Import an upload that was held or refused, or go on with one that stopped."""
        source = self.source(id)
        imports.start(source, options_of(self.body(ImportOptionsSerializer)))
        return Response(ImportSerializer(source).data, status=202)


class Undo(ImportView):
    @extend_schema(request=None, responses={202: ImportSerializer})
    def post(self, request: Request, project: str, id: int) -> Response:
        """Take out what an import added. Posts that people have since worked on stay."""
        source = self.source(id)
        imports.undo(source)
        return Response(ImportSerializer(source).data, status=202)
