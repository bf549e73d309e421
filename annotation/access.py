"""Who may reach what. Pages and the API both come through here."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404

from annotation import prepared, projects
from annotation.models import Member, Post, Project


def membership(user: User, slug: str, role: str) -> Member:
    """An outsider can't tell a project that they may not see from one that doesn't exist."""
    member = next(iter(_memberships(user, slug)), None)
    if member is None:
        raise Http404(f"You are not in a project “{slug}”.")
    if not member.may(role):
        raise PermissionDenied(f"This needs the {role} role, and yours is {member.role}.")
    return member


def post(project: Project, external_id: str) -> Post:
    found = None
    if "\0" not in external_id:  # PostgreSQL refuses to look for it
        found = next(iter(_posts(project, external_id)), None)
    if found is None:
        raise Http404(f"{project} has no post with the id “{external_id}”.")
    found.project = project
    return found


def may_create_projects(user: User) -> bool:
    return user.is_staff or projects.memberships(user).filter(role="manager").exists()


@prepared.rows
def _memberships(user: User, slug: str) -> QuerySet[Member]:
    return projects.memberships(user).filter(project__slug=slug).order_by()


@prepared.rows
def _posts(project: Project, external_id: str) -> QuerySet[Post]:
    return Post.objects.filter(project=project, external_id=external_id).select_related("wording")
