from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import readers, team
from annotation.api.access import ProjectView
from annotation.models import Invitation, Member, Role


def site(request: HttpRequest) -> str:
    """The address for links that other people will open."""
    return settings.PUBLIC_URL or request.build_absolute_uri("/")


def languages_field(**options: Any) -> serializers.ListField:
    each = serializers.CharField(max_length=60)
    return serializers.ListField(child=each, max_length=readers.MOST_LANGUAGES, **options)


class MemberSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="user.username", read_only=True)
    languages = languages_field(required=False, help_text="That they read. None: any language.")

    class Meta:
        model = Member
        fields = ["id", "name", "role", "counted", "removed", "saves", "languages"]
        read_only_fields = ["saves"]


class InvitationSerializer(serializers.ModelSerializer):
    hours = serializers.IntegerField(
        default=48, min_value=1, max_value=team.LONGEST_INVITATION_HOURS, write_only=True
    )

    class Meta:
        model = Invitation
        fields = ["id", "role", "hours", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.CharField(help_text="Given once, when it is made.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]


class LinkSerializer(serializers.Serializer):
    link = serializers.CharField()


class Members(ProjectView):
    reads = Role.MANAGER

    @extend_schema(responses=MemberSerializer(many=True), operation_id="members_list")
    def get(self, request: Request, project: str) -> Response:
        """The team."""
        return Response(MemberSerializer(team.members(self.project), many=True).data)


class OneMember(ProjectView):
    serializer_class = MemberSerializer

    def patch(self, request: Request, project: str, id: int) -> Response:
        """Change someone's role or languages, leave their annotations out, or remove them."""
        member = get_object_or_404(self.project.members, pk=id)
        team.change(member, **self.body(MemberSerializer, partial=True))
        return Response(MemberSerializer(member).data)


class ResetLink(ProjectView):
    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, project: str, id: int) -> Response:
        """A one-time sign-in link for a member who lost their password."""
        member = get_object_or_404(self.project.members, pk=id)
        return Response({"link": team.reset_link(self.member, member, site(request))}, status=201)


class Invitations(ProjectView):
    reads = Role.MANAGER

    @extend_schema(responses=InvitationSerializer(many=True), operation_id="invitations_list")
    def get(self, request: Request, project: str) -> Response:
        """The invitations that have not expired."""
        return Response(InvitationSerializer(team.open_invitations(self.project), many=True).data)

    @extend_schema(request=InvitationSerializer, responses={201: NewInvitationSerializer})
    def post(self, request: Request, project: str) -> Response:
        """Make a link by which anyone can join, until it expires."""
        made, link = team.invite(
            self.project, site=site(request), **self.body(InvitationSerializer)
        )
        return Response({**InvitationSerializer(made).data, "link": link}, status=201)


class OneInvitation(ProjectView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project: str, id: int) -> Response:
        """Withdraw an invitation."""
        get_object_or_404(self.project.invitations, pk=id).delete()
        return Response(status=204)
