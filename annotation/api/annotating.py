from collections import defaultdict
from threading import Lock
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, classes, flags, leases, queue, saving
from annotation.api.access import ProjectView
from annotation.api.shapes import (
    AnnotationSerializer,
    PieceSerializer,
    PostFieldsSerializer,
    annotation_json,
    hint_field,
    names_field,
    post_json,
    priority_field,
    spans_field,
)
from annotation.models import Member, Role

MOST_HELD = 5
# SQLite's waiting writers poll ever more rarely, so newcomers overtake them for seconds on end.
# These locks, one for each project, keep a process's annotators in line instead.
_turns: defaultdict[int, Lock] = defaultdict(Lock)


class AnswerSerializer(serializers.Serializer):
    post = serializers.CharField(help_text="The post's id.", trim_whitespace=False)
    labels = names_field(help_text="Class names. An empty list skips the post.")
    rationales = spans_field(default=None)
    priority = priority_field(default=None, help_text="Absent: your earlier one stands.")
    hint = hint_field(default=None, help_text="To the extra question. Absent: the earlier stands.")
    ruling = serializers.BooleanField(default=False, help_text="As a reviewer, settle the post.")
    key = serializers.UUIDField(default=None, help_text="A request sent again with it is ignored.")
    seconds = serializers.FloatField(default=None, min_value=0, max_value=86_400)
    next = serializers.IntegerField(
        default=0, min_value=0, max_value=MOST_HELD, help_text="How many posts to hold afterwards."
    )


class TakeSerializer(serializers.Serializer):
    count = serializers.IntegerField(default=1, min_value=1, max_value=MOST_HELD)


class FlagSerializer(serializers.Serializer):
    post = serializers.CharField(trim_whitespace=False)
    comment = serializers.CharField(default="", allow_blank=True, max_length=2000)


# As in `shapes`, these only describe what `_hand_json` builds.
class SuggestionSerializer(serializers.Serializer):
    labels = names_field()
    rationales = spans_field()
    priority = priority_field()
    confidence = serializers.FloatField()
    by = serializers.CharField(help_text="The model that made it.")


class CardSerializer(PostFieldsSerializer):
    pieces = PieceSerializer(many=True)
    reason = serializers.CharField(help_text="Why this post was chosen.")
    wants_rationale = serializers.BooleanField()
    suggestion = SuggestionSerializer(allow_null=True)


class HandSerializer(serializers.Serializer):
    posts = CardSerializer(many=True, help_text="All the posts you hold, in order.")
    state = serializers.ChoiceField(
        ["ready", "held", "done", "empty"],
        help_text="With no posts: others hold the rest, all is labelled, or nothing is imported.",
    )
    progress = inline_serializer(
        "Progress",
        {
            name: serializers.IntegerField()
            for name in ["mine", "labels", "wordings", "rationales_used", "rationales_left"]
        },
    )


class SavedSerializer(serializers.Serializer):
    annotation = AnnotationSerializer()
    next = HandSerializer(required=False)


def _hand_json(member: Member, hand: leases.Hand, names: dict[int, str]) -> dict[str, Any]:
    tally, budget = member.project.tally, queue.budget(member.project)
    return {
        "posts": [_card_json(card, names) for card in hand.cards],
        "state": hand.state,
        "progress": {
            "mine": member.saves,
            "labels": tally.labels,
            "wordings": tally.wordings,
            "rationales_used": budget.used,
            "rationales_left": budget.left,
        },
    }


def _card_json(card: leases.Card, names: dict[int, str]) -> dict[str, Any]:
    return post_json(card.post) | {
        "reason": card.reason,
        "wants_rationale": card.wants_rationale,
        "suggestion": card.suggestion
        and {
            "labels": [names[pk] for pk in card.suggestion.classes],
            "rationales": card.suggested_spans,
            "priority": card.suggestion.priority,
            "confidence": card.suggestion.confidence,
            "by": card.suggestion.by,
        },
    }


class Next(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(request=TakeSerializer, responses=HandSerializer)
    def post(self, request: Request, project: str) -> Response:
        """Lease the next posts for ten minutes. Asking again gives the same ones."""
        count = self.body(TakeSerializer)["count"]
        with _turns[self.project.pk]:
            hand = leases.take(self.member, count)
        return Response(_hand_json(self.member, hand, classes.names(self.project)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str) -> Response:
        """Give back the posts you hold."""
        leases.release(self.member)
        return Response(status=204)


class Annotations(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(request=AnswerSerializer, responses={201: SavedSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Save or edit your annotation of a post, and get the next posts in the same request."""
        answer = self.body(AnswerSerializer)
        count = answer.pop("next")
        post = access.post(self.project, answer.pop("post"))
        chosen = classes.named(self.project, answer.pop("labels"))
        names = classes.names(self.project)
        with _turns[self.project.pk], transaction.atomic():
            saved = saving.save(self.member, post, chosen, answer.pop("rationales"), **answer)
            hand = leases.take(self.member, count) if count else None
        body = {"annotation": annotation_json(saved, names)}
        if hand:
            body["next"] = _hand_json(self.member, hand, names)
        return Response(body, status=201)


class OwnAnnotation(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str, post: str) -> Response:
        """Withdraw your annotation of a post."""
        saving.withdraw(self.member, access.post(self.project, post))
        return Response(status=204)


class Flags(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(request=FlagSerializer, responses={201: FlagSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Ask a reviewer to look at a post."""
        fields = self.body(FlagSerializer)
        flags.add(self.member, access.post(self.project, fields["post"]), fields["comment"])
        return Response(fields, status=201)
