from typing import Any

from django.http import Http404, HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.jobs import JobSerializer
from summarization import documents
from summarization.api import BriefingView, document_schema, download
from summarization.drafts import service
from summarization.drafts.reading import DraftReading
from summarization.serializers import DocumentSerializer, LineSerializer


class DraftingSerializer(serializers.Serializer):
    shape = serializers.ChoiceField(list(service.SHAPES), default="plain")


class SentenceSerializer(serializers.Serializer):
    text = serializers.CharField()
    post_ids = serializers.ListField(child=serializers.CharField())


class ParagraphSerializer(serializers.Serializer):
    heading = serializers.CharField(help_text="Its section's class or time, if it has one.")
    sentences = SentenceSerializer(many=True)


class DraftSerializer(DraftingSerializer):
    machine_written = serializers.BooleanField(help_text="Always true.")
    caution = serializers.CharField()
    writer = serializers.CharField()
    written_at = serializers.DateTimeField()
    paragraphs = ParagraphSerializer(many=True)
    posts = LineSerializer(many=True, help_text="Those that it cites.")
    dropped = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")
    notes = serializers.ListField(child=serializers.CharField())


class DraftStateSerializer(serializers.Serializer):
    job = JobSerializer(allow_null=True)
    draft = DraftSerializer(allow_null=True)


class DraftView(BriefingView):
    @extend_schema(responses={200: DraftStateSerializer, 202: DraftStateSerializer})
    def get(self, request: Request, project: str, id: int) -> Response:
        """An edition as machine-written prose. The status is 202 while a job is writing it."""
        edition = self.edition(id)
        job, draft = service.job_of(edition), service.current(edition)
        state: dict[str, Any] = {
            "job": job and JobSerializer(job).data,
            "draft": draft and DraftReading(draft).as_json(),
        }
        return Response(state, status=202 if job and job.active else 200)

    @extend_schema(request=DraftingSerializer, responses={202: DraftStateSerializer})
    def post(self, request: Request, project: str, id: int) -> Response:
        """Have T5 write the edition's draft, in place of any that it has."""
        service.request(self.edition(id), **self.body(DraftingSerializer))
        return self.get(request, project, id)


class DraftDocument(BriefingView):
    @document_schema
    def get(self, request: Request, project: str, id: int) -> HttpResponse:
        """Download an edition's draft, with the posts that it cites."""
        asked = self.query(DocumentSerializer)
        if not (draft := service.current(self.edition(id))):
            raise Http404("This edition has no draft.")
        reading = DraftReading(draft, masked=not asked["personal"])
        format = documents.FORMATS[asked["format"]]
        return download(reading.outline(), format, reading.file_name(format.suffix))


urlpatterns = [
    path("editions/<int:id>/draft/", DraftView.as_view(), name="draft"),
    path("editions/<int:id>/draft/document/", DraftDocument.as_view(), name="draft-document"),
]
