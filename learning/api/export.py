from itertools import chain
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.api import filters
from annotation.api.access import ProjectView
from annotation.exports import Choices, Export
from annotation.formats import FORMATS, WRITABLE
from annotation.models import Project, Role
from annotation.search import PostFilter
from learning import exporting


def _flag(note: str) -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text=note)


class ExportSerializer(filters.FilterSerializer):
    format = serializers.ChoiceField(WRITABLE, default="jsonl")
    each_annotator = _flag("Everyone's own answer, in place of the settled label.")
    predictions = _flag("Add the live model's, in a field of their own.")
    pseudonymise = _flag("Replace authors, handles and phone numbers.")
    ids_only = _flag("Leave out texts, authors and metadata.")


def download(project: Project, asked: dict[str, Any]) -> StreamingHttpResponse:
    """The export that the fields of an `ExportSerializer` ask for."""
    fields = filters.in_zone(asked, project.zone)
    choices = Choices(**{name: fields.pop(name) for name in Choices.__dataclass_fields__})
    with_predictions = fields.pop("predictions") or FORMATS[choices.format].needs_predictions
    posts = PostFilter(**fields).posts(project)
    predict = exporting.made_by_workers(project, posts) if with_predictions else None
    export = Export(project, choices, posts, predict)
    chunks = export.chunks()
    first = next(chunks)  # a Problem can be shown only until the response has started
    disposition = content_disposition_header(True, export.file_name)
    return StreamingHttpResponse(
        chain([first], chunks),
        content_type=export.format.media_type,
        headers={"Content-Disposition": disposition},
    )


class Download(ProjectView):
    reads = Role.REVIEWER  # it shows everyone's answers

    @extend_schema(parameters=[ExportSerializer], responses={(200, "*/*"): OpenApiTypes.ANY})
    def get(self, request: Request, project: str) -> StreamingHttpResponse:
        """All posts, or those that match, as a file."""
        return download(self.project, self.query(ExportSerializer))
