"""What the triage API and its pages take, and what the API answers."""

from datetime import tzinfo
from typing import Any

from rest_framework import serializers

from annotation.api import filters
from annotation.api.shapes import PostFieldsSerializer, names_field, priority_field, spans_field
from annotation.places import lookup
from learning.api.readings import PredictionSerializer
from monitoring import hosts
from monitoring.models.triage import Delivery, Handling, Webhook
from monitoring.places.serializers import MentionSerializer
from monitoring.triage import feed


class FeedQuerySerializer(serializers.Serializer):
    state = serializers.ChoiceField(feed.STATES, default="open")
    least = serializers.ChoiceField(
        [*feed.LEAST, "alert"], default="medium", help_text="The least urgency of an open item."
    )
    label = filters.optional("The class that people gave, or else the model.")  # type: ignore[assignment]
    text = filters.optional(filters.WORDS)
    author = filters.optional()
    place = filters.optional(lookup.HELP)
    since = filters.optional(filters.SINCE)
    until = filters.optional("The feed as of this time.")
    mine = serializers.BooleanField(default=False, help_text="Only what you took or closed.")
    page = serializers.IntegerField(default=1, min_value=1, max_value=2000)


def asked(fields: dict[str, Any], zone: tzinfo) -> tuple[feed.Filter, int]:
    """The filter and the page's number, from a `FeedQuerySerializer`'s fields."""
    fields = filters.in_zone(fields, zone)
    number = fields.pop("page")
    return feed.Filter(**fields), number


class TriageActionSerializer(serializers.Serializer):
    post = serializers.CharField(trim_whitespace=False, help_text="Any post with the item's text.")
    action = serializers.ChoiceField(["take", "resolve", "dismiss", "undo"])
    reason = serializers.ChoiceField(Handling.Reason.choices, default="", help_text="To dismiss.")
    labels = names_field(default=list, help_text="The classes that you confirm, for the model.")
    priority = priority_field(default="", help_text="What it was, for the model. With `resolve`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (attrs["action"] == "dismiss") != bool(attrs["reason"]):
            reasons = ", ".join(Handling.Reason.values)
            raise serializers.ValidationError(
                f"`dismiss`, and no other, needs a reason: {reasons}."
            )
        return attrs


class HandlingSerializer(serializers.Serializer):
    by = serializers.CharField()
    at = serializers.DateTimeField()
    reason = serializers.CharField(help_text="Why it was dismissed.")
    taught = serializers.BooleanField(help_text="Whether an annotation came of it.")


class TriageItemSerializer(PostFieldsSerializer):
    reposts = serializers.IntegerField(help_text="How many other posts have this text.")
    urgency = serializers.FloatField(
        allow_null=True, help_text="0 to 1. Null, with the answers, while your own is awaited."
    )
    alert = serializers.BooleanField(help_text="Its urgency reaches the project's `alert_level`.")
    labels = names_field(help_text="People's classes, or else the model's.")
    labelled = serializers.BooleanField(help_text="Whether they are people's.")
    priority = priority_field(help_text="People's, or else the nearest to the model's score.")
    rationales = spans_field()
    places = MentionSerializer(many=True)
    prediction = PredictionSerializer(allow_null=True)
    state = serializers.CharField(help_text=f"One of {', '.join(feed.STATES)}.")
    handling = HandlingSerializer(allow_null=True)


class FeedSerializer(serializers.Serializer):
    items = TriageItemSerializer(many=True)
    has_more = serializers.BooleanField()
    now = serializers.DateTimeField(help_text="The event's present: its newest post's time.")


class WebhookSerializer(serializers.ModelSerializer):
    url = serializers.CharField(max_length=hosts.LONGEST_ADDRESS)
    enabled = serializers.BooleanField(default=True)

    class Meta:
        model = Webhook
        fields = ["url", "enabled"]


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(required=False, help_text="Only when it is new. Keep it.")

    class Meta(WebhookSerializer.Meta):
        fields = ["url", "enabled", "secret"]


class DeliverySerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="__str__", help_text="Its `webhook-id`.")
    type = serializers.CharField(help_text=f"One of {', '.join(Delivery.Type.values)}.")
    state = serializers.CharField(help_text="One of waiting, delivered, failed.")
    post = serializers.CharField(default=None, allow_null=True)

    class Meta:
        model = Delivery
        fields = [
            *["id", "type", "post", "count", "state", "attempts", "outcome"],
            *["due_at", "created_at"],
        ]
