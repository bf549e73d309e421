"""Who may reach what. Pages and the API both come through here."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404

from annotation import projects
from annotation.models import Member, Post, Project


def membership(user: User, slug: str, role: str) -> Member:
    """An outsider can't tell a project that they may not see from one that doesn't exist."""
    member = projects.memberships(user).filter(project__slug=slug).order_by().first()
    if member is None:
        raise Http404(f"You are not in a project “{slug}”.")
    if not member.may(role):
        raise PermissionDenied(f"This needs the {role} role, and yours is {member.role}.")
    return member


def post(project: Project, external_id: str) -> Post:
    found = None
    if "\0" not in external_id:  # PostgreSQL refuses to look for it
        found = project.posts.select_related("wording").filter(external_id=external_id).first()
    if found is None:
        raise Http404(f"{project} has no post with the id “{external_id}”.")
    return found


def may_create_projects(user: User) -> bool:
    return user.is_staff or projects.memberships(user).filter(role="manager").exists()
