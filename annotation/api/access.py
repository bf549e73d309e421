from typing import Any, cast

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation import access
from annotation.models import Member, Project, Role
from jobs.problem import Problem


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "annotation.api.tokens.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class View(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def body(self, serializer: type[serializers.Serializer], **options: Any) -> dict[str, Any]:
        try:
            sent = self.request.data
        except RecursionError:
            raise Problem("This JSON is nested too deeply.") from None
        return _validated(serializer(data=sent, **options))

    def query(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        return _validated(serializer(data=self.request.query_params))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """`Accept` may name a download's own type, for which there is no renderer to be found."""
        return super().perform_content_negotiation(request, force=True)


class ProjectView(View):
    """A view under /api/projects/{project}/, open to members with the role for its method."""

    reads: str = Role.VIEWER
    writes: str = Role.MANAGER
    member: Member
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.reads if request.method in ("GET", "HEAD", "OPTIONS") else self.writes
        self.member = access.membership(self.user, kwargs["project"], role)
        self.project = self.member.project


def _validated(serializer: serializers.Serializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
