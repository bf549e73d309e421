"""A post and an annotation as every app's API gives them.

The serializers only describe responses in the schema. The functions after them build those
responses, because "save and next" can't spare the time that nested serializers take.
"""

from typing import Any

from rest_framework import serializers

from annotation import words
from annotation.models import Annotation, Post


def spans_field(**options: Any) -> serializers.ListField:
    span = serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2)
    note = "[start, end] in code points, end-exclusive. Null or absent: none was asked for."
    return serializers.ListField(child=span, allow_null=True, help_text=note, **options)


def names_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def priority_field(**options: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField(Annotation.Priority.choices, allow_blank=True, **options)


def hint_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, **options)


class PieceSerializer(serializers.Serializer):
    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    word = serializers.BooleanField(help_text="False for what lies between words.")
    token_index = serializers.IntegerField(allow_null=True, help_text="Null: models skip it.")


class PostFieldsSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField(allow_null=True)
    author = serializers.CharField()
    language = serializers.CharField()


class AnnotationSerializer(serializers.Serializer):
    post = serializers.CharField()
    by = serializers.CharField()
    labels = names_field()
    rationales = spans_field()
    priority = priority_field()
    hint = hint_field()
    origin = serializers.ChoiceField(Annotation.Origin.choices)
    ruling = serializers.BooleanField()
    current = serializers.BooleanField()
    created_at = serializers.DateTimeField()


def fields_json(post: Post) -> dict[str, Any]:
    return {
        "id": post.external_id,
        "text": post.text,
        "created_at": post.created_at,
        "author": post.author,
        "language": post.spoken,
    }


def post_json(post: Post) -> dict[str, Any]:
    return fields_json(post) | {"pieces": [piece._asdict() for piece in words.pieces(post.text)]}


def annotation_json(annotation: Annotation, names: dict[int, str]) -> dict[str, Any]:
    return {
        "post": annotation.post.external_id,
        "by": annotation.by,
        "labels": [names[pk] for pk in annotation.classes],
        "rationales": annotation.spans,
        "priority": annotation.priority,
        "hint": annotation.hint,
        "origin": annotation.origin,
        "ruling": annotation.ruling,
        "current": annotation.current,
        "created_at": annotation.created_at,
    }
