"""Routes under /api/projects/{project}/."""

from dataclasses import asdict
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import tombstones
from annotation.api import filters, projects
from annotation.api.access import ProjectView
from annotation.api.shapes import names_field
from jobs.problem import Problem
from keeping import dropping, erasing, selecting
from learning import listing
from learning.api.posts import FilterSerializer

MOST_IDS = 10_000


class DeletionSerializer(serializers.Serializer):
    posts = names_field(required=False, max_length=MOST_IDS, help_text="Their ids.")
    author = serializers.CharField(
        required=False, max_length=300, help_text="All that they wrote, and what others reposted."
    )
    filter = FilterSerializer(required=False, help_text="All that match.")
    reposts = serializers.BooleanField(default=False, help_text="Also those with the same words.")
    dry_run = serializers.BooleanField(default=False, help_text="Only count them.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs.keys() & {"posts", "author", "filter"}) != 1:
            raise serializers.ValidationError("Give one of `posts`, `author` and `filter`.")
        # Elsewhere a misspelt field is passed over. Here that would delete more than was meant.
        given, conditions = self.initial_data, self.initial_data.get("filter") or {}
        unknown = (set(given) - set(self.fields)) | (set(conditions) - set(attrs.get("filter", {})))
        if unknown:
            raise serializers.ValidationError(f"There is no field {min(unknown)!r}.")
        if "filter" in attrs and not any(attrs["filter"].values()):
            raise serializers.ValidationError("This filter has no condition, so all posts match.")
        return attrs


class DeletedSerializer(serializers.Serializer):
    posts = serializers.IntegerField()
    annotations = serializers.IntegerField(help_text="Each passes to a repost, if one stays.")
    reposts = serializers.IntegerField(help_text="Posts with the same words, which stay.")
    rejected = serializers.IntegerField(help_text="The author's, that tracking had turned away.")
    job = serializers.IntegerField(allow_null=True, help_text=f"For over {erasing.BATCH:,} posts.")


class ConfirmationSerializer(serializers.Serializer):
    confirm = serializers.CharField(help_text="The project's slug, again.")


class Deletions(ProjectView):
    @extend_schema(
        request=DeletionSerializer, responses={200: DeletedSerializer, 202: DeletedSerializer}
    )
    def post(self, request: Request, project: str) -> Response:
        """Delete posts for good. Sources and imports leave them out from then on."""
        fields, matching = self.body(DeletionSerializer), None
        if "filter" in fields:
            matching = listing.Filter(**filters.in_zone(fields["filter"], self.project.zone))
        selection = selecting.Selection(
            fields.get("posts"), fields.get("author", ""), matching, fields["reposts"]
        )
        extent = selecting.extent(self.project, selection)
        job = None if fields["dry_run"] else erasing.request(self.project, selection).job
        return Response(asdict(extent) | {"job": job and job.pk}, status=202 if job else 200)


class Tombstones(ProjectView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str) -> Response:
        """Let the posts that were deleted be imported or sent again."""
        tombstones.lift(self.project)
        return Response(status=204)


class OneProject(projects.OneProject):
    @extend_schema(parameters=[ConfirmationSerializer], responses={202: None})
    def delete(self, request: Request, project: str) -> Response:
        """Delete a project for good, with its posts, labels, models and briefings."""
        if self.query(ConfirmationSerializer)["confirm"] != self.project.slug:
            raise Problem(f"To delete this project, send confirm={self.project.slug}.")
        dropping.request(self.project)
        return Response(status=202)


urlpatterns = [
    path("", OneProject.as_view(), name="project"),
    path("deletions/", Deletions.as_view(), name="deletions"),
    path("tombstones/", Tombstones.as_view(), name="tombstones"),
]
