from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import ProjectView
from annotation.api.jobs import JobSerializer
from annotation.models import Role
from monitoring.communities import names, service
from monitoring.models.communities import LONGEST_NAME, Community, Network


class AnalysisSerializer(serializers.Serializer):
    pruning = serializers.ChoiceField(
        list(service.PRUNINGS),
        default="auto",
        help_text="Whether to keep only repeated reposts, and their largest connected part.",
    )
    language = serializers.CharField(default="", allow_blank=True, max_length=60)
    since = serializers.CharField(default="", allow_blank=True, max_length=60)
    until = serializers.CharField(default="", allow_blank=True, max_length=60)


class CommunityNameSerializer(serializers.Serializer):
    name = serializers.CharField(allow_blank=True, max_length=LONGEST_NAME)


class MainAccountSerializer(serializers.Serializer):
    account = serializers.CharField(source="text")
    reposts = serializers.IntegerField(source="count", help_text="Of it, in the network.")


class HashtagSerializer(serializers.Serializer):
    hashtag = serializers.CharField(source="text")
    accounts = serializers.IntegerField(source="count")
    odds_ratio = serializers.FloatField()


class RepostedSerializer(serializers.Serializer):
    id = serializers.CharField(source="post.external_id")
    text = serializers.CharField(source="post.text")
    reposts = serializers.IntegerField(source="count", help_text="By this community.")


class CommunitySerializer(serializers.ModelSerializer):
    name = serializers.CharField(help_text="Empty until an analyst gives one.")
    main_accounts = MainAccountSerializer(many=True)
    hashtags = HashtagSerializer(many=True)
    main_posts = RepostedSerializer(many=True)
    flows = serializers.ListField(
        child=serializers.IntegerField(), help_text="Its reposts of each community, in their order."
    )

    class Meta:
        model = Community
        fields = [
            *["id", "number", "name", "accounts", "posts", "reposts", "flows", "main_accounts"],
            *["hashtags", "main_posts", "languages", "countries", "bot_score", "scored"],
        ]


class NetworkSerializer(serializers.ModelSerializer):
    asked = AnalysisSerializer()
    communities = CommunitySerializer(many=True, help_text="The largest, and the largest first.")

    class Meta:
        model = Network
        exclude = ["project", "basis"]


class CommunitiesSerializer(serializers.Serializer):
    job = JobSerializer(allow_null=True)
    network = NetworkSerializer(allow_null=True, help_text="The latest that was found.")
    outdated = serializers.BooleanField(help_text="Posts have come or gone since.")


class Communities(ProjectView):
    reads = Role.MANAGER

    @extend_schema(responses={200: CommunitiesSerializer, 202: CommunitiesSerializer})
    def get(self, request: Request, project: str) -> Response:
        """The communities of the repost network. The status is 202 while a job is finding them."""
        job, found = service.latest_job(self.project), service.current(self.project)
        outdated = bool(found and service.is_outdated(found))
        state: dict[str, Any] = {"job": job, "network": found, "outdated": outdated}
        return Response(CommunitiesSerializer(state).data, 202 if job and job.active else 200)

    @extend_schema(request=AnalysisSerializer, responses={202: CommunitiesSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Find them afresh. They keep the names that they were given."""
        service.request(self.project, **self.body(AnalysisSerializer))
        return self.get(request, project)


class OneCommunity(ProjectView):
    reads = Role.MANAGER

    @extend_schema(request=CommunityNameSerializer, responses=CommunitySerializer)
    def patch(self, request: Request, project: str, id: int) -> Response:
        """Name a community. An empty name takes its name away."""
        community = get_object_or_404(Community, network=self.project.pk, pk=id)
        names.give(community, self.body(CommunityNameSerializer)["name"])
        return Response(CommunitySerializer(community).data)


urlpatterns = [
    path("communities/", Communities.as_view(), name="communities"),
    path("communities/<int:id>/", OneCommunity.as_view(), name="community"),
]
