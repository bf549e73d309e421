from dataclasses import fields
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import classes, saving
from annotation.api import filters
from annotation.api.access import ProjectView
from annotation.api.shapes import names_field
from learning import listing
from learning.api import posts as table
from monitoring.search import exact, finding, service


class AskedSerializer(serializers.Serializer):
    query = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=exact.LONGEST,
        help_text='What to look for. A "quoted phrase", a mention or a link must be in the post.',
    )
    like = filters.optional("In place of `query`: the id of a post to find more of.")
    question = filters.optional("In place of `query`: a standing question's slug.")


class SearchSerializer(table.FilterSerializer, AskedSerializer):
    top = serializers.IntegerField(default=20, min_value=1, max_value=finding.MOST_RESULTS)


class ResultSerializer(table.PostSerializer):
    score = serializers.FloatField(help_text="Orders the results of one search, and no more.")
    reposts = serializers.IntegerField(help_text="Other posts with the same words.")


class ResultsSerializer(serializers.Serializer):
    posts = ResultSerializer(many=True, help_text="One for each distinct text, the best first.")
    searched = serializers.IntegerField(help_text="How many of `texts` were searched by meaning.")
    texts = serializers.IntegerField(help_text="The project's distinct texts.")
    notes = names_field()


class ClassFromPostsSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=classes.LONGEST_NAME)
    posts = names_field(max_length=saving.MOST_IN_BULK, help_text="Their ids.")
    keywords = filters.optional("Separated by commas. They help the queue find more.")


def take_asked(given: dict[str, Any]) -> service.Asked:
    """Removes the fields of an `AskedSerializer`."""
    return service.Asked(**{each.name: given.pop(each.name) for each in fields(service.Asked)})


class Search(ProjectView):
    @extend_schema(parameters=[SearchSerializer], responses=ResultsSerializer)
    def get(self, request: Request, project: str) -> Response:
        """Search by meaning and exact words, among the posts that pass the filters."""
        given = filters.in_zone(self.query(SearchSerializer), self.project.zone)
        asked, top = take_asked(given), given.pop("top")
        found = service.find_for(self.member, asked, listing.Filter(**given), top)
        names = classes.names(self.project)
        posts = [
            table.row_json(row, self.project, names) | {"score": row.score, "reposts": row.reposts}
            for row in service.rows(self.member, found.hits)
        ]
        return Response({"posts": posts, **found.account})


class ClassFromPosts(ProjectView):
    @extend_schema(request=ClassFromPostsSerializer, responses={201: table.TextsAffected})
    def post(self, request: Request, project: str) -> Response:
        """Add a class, with these posts as its first labels."""
        given = self.body(ClassFromPostsSerializer)
        ids = listing.wording_ids(
            self.project, listing.Filter(), given["posts"], saving.MOST_IN_BULK
        )
        service.make_class(self.member, given["name"], ids, given["keywords"])
        return Response({"texts": len(ids)}, status=201)


urlpatterns = [
    path("search/", Search.as_view(), name="search"),
    path("search/class/", ClassFromPosts.as_view(), name="class-from-posts"),
]
