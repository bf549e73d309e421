from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import ProjectView
from annotation.api.imports import ImportOptionsSerializer, options_of
from annotation.models import Role
from annotation.reading import limits
from monitoring.models.sources import Source
from monitoring.sources import batches, service
from monitoring.sources.haul import MOST_POSTS
from monitoring.sources.kinds import KINDS

_COUNTS = ["added", "set_aside", "refused", "edited", "deleted", "annotations_lost"]


class NoticeSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    message = serializers.CharField()


class SourceSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text=f"One of {', '.join(Source.Kind.values)}.")
    state = serializers.CharField(help_text=f"One of {', '.join(Source.State.values)}.")
    terms = serializers.ListField(child=serializers.CharField())
    notices = NoticeSerializer(many=True, help_text="The latest first.")

    class Meta:
        model = Source
        fields = [
            *["id", "kind", "name", "address", "terms", "speed", "state", "paused", "sifted"],
            "error",
            *["notices", "behind", "progress", "read_at", "posted_at", "due_at", *_COUNTS],
        ]


class NewSourceSerializer(ImportOptionsSerializer):
    skip_refused = None  # type: ignore[assignment]  # a source always does
    kind = serializers.ChoiceField([str(each) for each in KINDS])
    address = serializers.CharField(
        default="", allow_blank=True, help_text="The server, the feed's URL or the folder."
    )
    terms = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Hashtags, or words to look for."
    )
    token = serializers.CharField(default="", allow_blank=True, help_text="For Mastodon.")
    file = serializers.FileField(default=None, help_text="For a replay, in a multipart request.")
    speed = serializers.FloatField(default=1, help_text="60 plays an hour in a minute.")
    sifted = serializers.BooleanField(
        default=None, allow_null=True, help_text="By tracking. Default: all kinds but a folder."
    )


class SwitchesSerializer(serializers.Serializer):
    paused = serializers.BooleanField(default=None, allow_null=True)
    sifted = serializers.BooleanField(default=None, allow_null=True, help_text="By tracking.")


class BatchSerializer(serializers.Serializer):
    posts = serializers.ListField(
        default=list,
        max_length=MOST_POSTS,
        help_text=f"Up to {MOST_POSTS} objects of Tocsin's JSONL. Each needs `text`.",
    )
    delete = serializers.ListField(
        child=serializers.CharField(max_length=limits.ID_CHARACTERS + 15),
        default=list,
        max_length=MOST_POSTS,
        help_text="The ids of posts that were deleted where they came from.",
    )
    sift = serializers.BooleanField(
        default=False, help_text="Keep only those that tracking finds to be about the event."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not self.initial_data.keys() & {"posts", "delete"}:
            raise serializers.ValidationError('Send {"posts": [...]}.')
        return attrs


class RefusalSerializer(serializers.Serializer):
    index = serializers.IntegerField(help_text="The post's place in the batch, from 0.")
    cause = serializers.CharField()


class ReceiptSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    already_there = serializers.IntegerField()
    set_aside = serializers.IntegerField(help_text="By tracking, as not about the event.")
    deleted = serializers.IntegerField()
    annotations_lost = serializers.IntegerField(help_text="With the deleted posts.")
    refusals = RefusalSerializer(many=True, help_text="Every other post is accounted for above.")
    notes = serializers.ListField(child=serializers.DictField(), help_text="As in an import.")


class Sources(ProjectView):
    reads = Role.MANAGER

    @extend_schema(responses=SourceSerializer(many=True), operation_id="sources_list")
    def get(self, request: Request, project: str) -> Response:
        """The project's live sources, with their state and counts."""
        return Response(SourceSerializer(self.project.sources.all(), many=True).data)

    @extend_schema(request=NewSourceSerializer, responses={201: SourceSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Add a source. Only the hosts and folders that the operator lists are accepted."""
        fields = self.body(NewSourceSerializer)
        reading = {
            name: fields.pop(name) for name in fields.keys() & ImportOptionsSerializer().fields
        }
        source = service.add(self.project, options=options_of(reading), **fields)
        return Response(SourceSerializer(source).data, status=201)


class OneSource(ProjectView):
    reads = Role.MANAGER
    serializer_class = SourceSerializer

    def get(self, request: Request, project: str, id: int) -> Response:
        """A source's state and counts."""
        return Response(SourceSerializer(self.source(id)).data)

    @extend_schema(request=SwitchesSerializer)
    def patch(self, request: Request, project: str, id: int) -> Response:
        """Pause a source or resume it where it stopped, or say whether tracking sifts it."""
        source, asked = self.source(id), self.body(SwitchesSerializer)
        if asked["paused"] is not None:
            (service.pause if asked["paused"] else service.resume)(source)
        if asked["sifted"] is not None:
            service.sift(source, asked["sifted"])
        return Response(SourceSerializer(source).data)

    def delete(self, request: Request, project: str, id: int) -> Response:
        """Remove a source. Its posts stay."""
        service.remove(self.source(id))
        return Response(status=204)

    def source(self, id: int) -> Source:
        return get_object_or_404(self.project.sources, pk=id)


class Batches(ProjectView):
    parser_classes = [JSONParser]

    @extend_schema(request=BatchSerializer, responses=ReceiptSerializer)
    def post(self, request: Request, project: str) -> Response:
        """Send up to 500 posts, in 2 MB at most. Sending them again adds nothing.

        The posts that can be stored are stored before the answer, which lists the others.
        """
        if int(request.headers.get("Content-Length") or 0) > batches.MOST_BYTES:
            cause = f"A batch may have {batches.MOST_BYTES >> 20} MB. Nothing was stored: split it."
            return Response({"detail": cause}, status=413)
        batch = self.body(BatchSerializer)
        receipt = batches.receive(self.project, batch["posts"], batch["delete"], batch["sift"])
        return Response(ReceiptSerializer(receipt).data)


urlpatterns = [
    path("batches/", Batches.as_view(), name="batches"),
    path("sources/", Sources.as_view(), name="sources"),
    path("sources/<int:id>/", OneSource.as_view(), name="source"),
]
