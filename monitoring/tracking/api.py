from typing import Any

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import ProjectView
from annotation.models import Role
from monitoring.models.tracking import Tracking
from monitoring.tracking import rejected, seeds, service
from monitoring.tracking.memory import MOST_SEEDS


class SeedFilterSerializer(serializers.Serializer):
    text = serializers.CharField(default="", allow_blank=True, max_length=300)
    label = serializers.CharField(default="", allow_blank=True)  # type: ignore[assignment]


class SeedsSerializer(serializers.Serializer):
    texts = serializers.ListField(child=serializers.CharField(), default=list)
    file = serializers.FileField(required=False, help_text="In any format that imports read.")
    ids = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        max_length=MOST_SEEDS,
        help_text="Of the project's own posts.",
    )
    posts = SeedFilterSerializer(
        required=False, help_text="The project's newest posts with these words and this class."
    )
    graphs_only = serializers.BooleanField(default=False, help_text="Less accurate, far quicker.")


class TermSerializer(serializers.Serializer):
    term = serializers.CharField()
    event_share = serializers.FloatField(help_text="Of the event's posts that have it.")
    background_share = serializers.FloatField()
    new = serializers.BooleanField(help_text="No seed has it.")


class TrackingSerializer(serializers.ModelSerializer):
    terms = TermSerializer(many=True)

    class Meta:
        model = Tracking
        fields = [
            *["started_at", "seeds", "encoder", "encoding"],
            *["kept", "rejected", "rescued", "terms"],
        ]


class RejectedQuerySerializer(serializers.Serializer):
    text = serializers.CharField(
        default="", allow_blank=True, max_length=300, help_text='Words, or a "whole phrase".'
    )
    order = serializers.ChoiceField(list(rejected.ORDERS), default="nearest")
    page = serializers.IntegerField(default=1, min_value=1)


class MissSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="To rescue it by.")
    post = serializers.DictField(source="post.as_json", help_text="In Tocsin's JSON.")
    likelihood = serializers.FloatField(help_text="That it is about the event, when rejected.")
    posts = serializers.IntegerField(help_text="With its reposts.")


class MissesSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="Of distinct texts.")
    has_more = serializers.BooleanField()
    rejected = MissSerializer(many=True)


class RescuedSerializer(serializers.Serializer):
    posts = serializers.ListField(child=serializers.DictField(), help_text="In Tocsin's JSON.")


class TrackingView(ProjectView):
    @extend_schema(responses=TrackingSerializer)
    def get(self, request: Request, project: str) -> Response:
        """The event's leading terms, and how many posts were kept and rejected."""
        if not (tracking := service.current(self.project)):
            raise Http404(f"{self.project} tracks no event, and keeps every post.")
        return Response(TrackingSerializer(tracking).data)

    @extend_schema(request=SeedsSerializer, responses={201: TrackingSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Start tracking afresh from some 50 posts about the event, given in any of these ways."""
        given = self.body(SeedsSerializer)
        texts = seeds.from_posts(self.project, **given["posts"]) if "posts" in given else []
        texts += seeds.from_ids(self.project, given["ids"])
        texts += seeds.from_upload(given["file"]) if "file" in given else []
        tracking = service.start(self.project, texts + given["texts"], not given["graphs_only"])
        return Response(TrackingSerializer(tracking).data, status=201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str) -> Response:
        """Stop tracking: from now on every post is kept."""
        service.stop(self.project)
        return Response(status=204)


class Rejected(ProjectView):
    @extend_schema(parameters=[RejectedQuerySerializer], responses=MissesSerializer)
    def get(self, request: Request, project: str) -> Response:
        """The rejected posts that are still held, one for each text."""
        asked = self.query(RejectedQuerySerializer)
        page = rejected.page(self.project, asked["text"], asked["order"], asked["page"])
        found: dict[str, Any] = {
            "count": page.paginator.count,
            "has_more": page.has_next(),
            "rejected": page.object_list if page.number == asked["page"] else [],
        }
        return Response(MissesSerializer(found).data)


class Rescue(ProjectView):
    writes = Role.REVIEWER

    @extend_schema(request=None, responses=RescuedSerializer)
    def post(self, request: Request, project: str, id: int) -> Response:
        """Store a rejected post with its reposts, and teach the tracker."""
        records = service.rescue(self.project, id)
        return Response({"posts": [each.as_json(self.project.multi_label) for each in records]})


urlpatterns = [
    path("tracking/", TrackingView.as_view(), name="tracking"),
    path("tracking/rejected/", Rejected.as_view(), name="rejected"),
    path("tracking/rejected/<int:id>/rescue/", Rescue.as_view(), name="rescue"),
]
