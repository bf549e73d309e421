from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, classes, queue, reviewing, saving
from annotation.api import filters
from annotation.api.access import ProjectView
from annotation.api.shapes import (
    AnnotationSerializer,
    PostFieldsSerializer,
    annotation_json,
    fields_json,
    hint_field,
    names_field,
    priority_field,
    spans_field,
)
from annotation.models import Project, Role
from learning import listing, predictions
from learning.api.readings import PredictionSerializer


class FilterSerializer(filters.FilterSerializer):
    predicted = serializers.CharField(default="", allow_blank=True, help_text="The model's class.")
    classed = filters.optional("The class that people gave, or else the model.")
    min_confidence = serializers.FloatField(default=None, min_value=0, max_value=1, allow_null=True)
    max_confidence = serializers.FloatField(default=None, min_value=0, max_value=1, allow_null=True)


class PagedSerializer(FilterSerializer):
    page = serializers.IntegerField(default=1, min_value=1, max_value=2000)


class SelectionSerializer(serializers.Serializer):
    posts = names_field(required=False, max_length=saving.MOST_IN_BULK, help_text="Their ids.")
    filter = FilterSerializer(required=False, help_text="In place of `posts`: all that match.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("posts" in attrs) == ("filter" in attrs):
            raise serializers.ValidationError("Give either `posts` or `filter`.")
        return attrs


class BulkLabelSerializer(SelectionSerializer):
    labels = names_field(default=list, help_text="Without any, labelled posts keep theirs.")
    priority = priority_field(default="")


class TextsAffected(serializers.Serializer):
    texts = serializers.IntegerField(help_text="Distinct texts: reposts count once.")


class PostSerializer(PostFieldsSerializer):
    split = serializers.CharField()
    labels = names_field(help_text="The settled label.")
    rationales = spans_field()
    priority = priority_field(help_text="The settled one.")
    hint = hint_field(help_text="The settled answer to the extra question.")
    prediction = PredictionSerializer(allow_null=True)


class PostsSerializer(serializers.Serializer):
    posts = PostSerializer(many=True)
    count = serializers.IntegerField(help_text=f"With a filter, {listing.MOST_COUNTED:,} at most.")
    has_more = serializers.BooleanField()


class PostWithHistorySerializer(PostSerializer):
    metadata = serializers.DictField()
    annotations = AnnotationSerializer(many=True, help_text="Of this text, the oldest first.")


def row_json(row: listing.Row, project: Project, names: dict[int, str]) -> dict[str, Any]:
    post = row.post
    return fields_json(post) | {
        "split": post.wording.split,
        "labels": [names[pk] for pk in row.label.classes] if row.label else [],
        "rationales": row.spans,
        "priority": row.label.priority if row.label else "",
        "hint": row.label.hint if row.label else "",
        "prediction": row.prediction
        and predictions.as_json(row.prediction, post.text, names, project.multi_label),
    }


class Posts(ProjectView):
    @extend_schema(
        parameters=[PagedSerializer], responses=PostsSerializer, operation_id="posts_list"
    )
    def get(self, request: Request, project: str) -> Response:
        """Search and filter the posts, the newest first."""
        fields = filters.in_zone(self.query(PagedSerializer), self.project.zone)
        number = fields.pop("page")
        page = listing.page(self.member, listing.Filter(**fields), number)
        names = classes.names(self.project)
        posts = [row_json(row, self.project, names) for row in page.rows]
        return Response({"posts": posts, "count": page.count, "has_more": page.has_more})


class OnePost(ProjectView):
    @extend_schema(responses=PostWithHistorySerializer)
    def get(self, request: Request, project: str, post: str) -> Response:
        """A post, with the history of its annotations."""
        [row] = listing.rows(self.member, [access.post(self.project, post)])
        history = [] if row.hidden else reviewing.case(row.post).annotations
        names = classes.names(self.project)
        annotations = [annotation_json(each, names) for each in history]
        more = {"metadata": row.post.metadata, "annotations": annotations}
        return Response(row_json(row, self.project, names) | more)


class BulkView(ProjectView):
    writes = Role.REVIEWER

    def selected(self, fields: dict[str, Any], most: int) -> list[int]:
        conditions = (
            filters.in_zone(fields["filter"], self.project.zone) if "filter" in fields else {}
        )
        wanted = listing.Filter(**conditions)
        return listing.wording_ids(self.project, wanted, fields.get("posts"), most)


class BulkLabel(BulkView):
    @extend_schema(request=BulkLabelSerializer, responses=TextsAffected)
    def post(self, request: Request, project: str) -> Response:
        """Give many posts one label or priority, as a reviewer's ruling."""
        fields = self.body(BulkLabelSerializer)
        chosen = classes.named(self.project, fields["labels"])
        selected = self.selected(fields, saving.MOST_IN_BULK)
        count = saving.label_all(self.member, selected, chosen, fields["priority"])
        return Response({"texts": count})


class SendToQueue(BulkView):
    @extend_schema(request=SelectionSerializer, responses=TextsAffected)
    def post(self, request: Request, project: str) -> Response:
        """Put posts at the head of the queue."""
        selected = self.selected(self.body(SelectionSerializer), queue.MOST_SENT)
        return Response({"texts": queue.send(self.member, selected)})
