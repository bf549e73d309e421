from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import access, classes
from annotation.api.access import ProjectView
from annotation.models import Member, Post, Role
from monitoring.models.triage import Webhook
from monitoring.triage import feed, handling, items, webhooks
from monitoring.triage.serializers import (
    DeliverySerializer,
    FeedQuerySerializer,
    FeedSerializer,
    NewWebhookSerializer,
    TriageActionSerializer,
    TriageItemSerializer,
    WebhookSerializer,
    asked,
)


def act(member: Member, post: Post, fields: dict[str, Any]) -> None:
    """Do what the fields of a `TriageActionSerializer` ask for."""
    if fields["action"] == "take":
        handling.take(member, post)
    elif fields["action"] == "undo":
        handling.undo(member, post)
    else:
        confirmed = classes.named(member.project, fields["labels"])
        handling.close(member, post, fields["reason"], confirmed, fields["priority"])


class Feed(ProjectView):
    writes = Role.ANNOTATOR

    @extend_schema(parameters=[FeedQuerySerializer], responses=FeedSerializer)
    def get(self, request: Request, project: str) -> Response:
        """What needs action now, the most pressing first. In other states, the latest first."""
        page = feed.page(self.member, *asked(self.query(FeedQuerySerializer), self.project.zone))
        names = classes.names(self.project)
        found = [items.as_json(item, self.project, names) for item in page.items]
        return Response({"items": found, "has_more": page.has_more, "now": page.now})

    @extend_schema(request=TriageActionSerializer, responses=TriageItemSerializer)
    def post(self, request: Request, project: str) -> Response:
        """Take, resolve or dismiss an item, or undo that. Refused if someone else was first."""
        fields = self.body(TriageActionSerializer)
        post = access.post(self.project, fields["post"])
        act(self.member, post, fields)
        item = feed.one(self.member, post)
        return Response(items.as_json(item, self.project, classes.names(self.project)))


class ManagersView(ProjectView):
    reads = Role.MANAGER  # an address, too, can hold a secret

    def webhook(self, new_secret: bool = False) -> Response:
        shape = NewWebhookSerializer if new_secret else WebhookSerializer
        return Response(shape(get_object_or_404(Webhook, project=self.project)).data)


class OneWebhook(ManagersView):
    serializer_class = WebhookSerializer

    def get(self, request: Request, project: str) -> Response:
        """Where alerts are announced. The secret that signs them is shown only when it is new."""
        return self.webhook()

    @extend_schema(responses=NewWebhookSerializer)
    def put(self, request: Request, project: str) -> Response:
        """Set the address, or pause the webhook. The operator must have allowed its host."""
        new = webhooks.find(self.project) is None
        webhooks.configure(self.project, **self.body(WebhookSerializer))
        return self.webhook(new_secret=new)

    def delete(self, request: Request, project: str) -> Response:
        """Remove the webhook, with its secret and its log."""
        webhooks.remove(self.project)
        return Response(status=204)


class Secret(ManagersView):
    @extend_schema(request=None, responses=NewWebhookSerializer)
    def post(self, request: Request, project: str) -> Response:
        """Replace the secret. The old one signs nothing more."""
        webhooks.renew_secret(self.project)
        return self.webhook(new_secret=True)


class Test(ManagersView):
    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, project: str) -> Response:
        """Have a test message sent, once. The log says how it went."""
        return Response(DeliverySerializer(webhooks.test(self.project)).data, status=202)


class Deliveries(ManagersView):
    @extend_schema(responses=DeliverySerializer(many=True))
    def get(self, request: Request, project: str) -> Response:
        """The latest messages, the newest first."""
        return Response(DeliverySerializer(webhooks.log(self.project), many=True).data)


class Retry(ManagersView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, project: str) -> Response:
        """Try now the alerts that failed, or that wait for a retry."""
        webhooks.retry(self.project)
        return Response(status=202)


urlpatterns = [
    path("triage/", Feed.as_view(), name="triage"),
    path("webhook/", OneWebhook.as_view()),
    path("webhook/secret/", Secret.as_view()),
    path("webhook/test/", Test.as_view()),
    path("webhook/deliveries/", Deliveries.as_view()),
    path("webhook/retry/", Retry.as_view()),
]
