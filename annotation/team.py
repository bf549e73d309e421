"""Who is in a project: invitations, roles, and whose annotations count."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation import accounts, leases, readers, settling
from annotation.models import Invitation, Member, Project, Role
from jobs import service as jobs
from jobs.problem import Problem

LONGEST_INVITATION_HOURS = 30 * 24


def members(project: Project) -> QuerySet[Member]:
    return project.members.select_related("user").order_by("removed", "user__username")


def invite(project: Project, role: str, hours: int, site: str) -> tuple[Invitation, str]:
    """An invitation and its link, which can't be shown again."""
    secret, digest = accounts.new_secret()
    expires_at = timezone.now() + timedelta(hours=hours)
    invitation = project.invitations.create(role=role, digest=digest, expires_at=expires_at)
    return invitation, f"{site.rstrip('/')}/join/{secret}/"


def open_invitations(project: Project) -> QuerySet[Invitation]:
    return project.invitations.filter(expires_at__gte=timezone.now()).order_by("-pk")


def invitation(secret: str) -> Invitation:
    found = Invitation.objects.filter(
        digest=accounts.digest_of(secret), expires_at__gte=timezone.now()
    )
    if valid := found.select_related("project").first():
        return valid
    raise Problem("This invitation has expired or was withdrawn. Ask your manager for a new one.")


@transaction.atomic
def join(invited: Invitation, user: User) -> Member:
    """An invitation can raise a member's role, and never lowers it."""
    member, new = Member.objects.get_or_create(
        project=invited.project, user=user, defaults={"role": invited.role}
    )
    if member.removed:
        raise Problem(f"You were removed from {invited.project}. A manager can let you back in.")
    if not new and not member.may(invited.role):
        member.role = invited.role
        member.save(update_fields=["role"])
    return member


@transaction.atomic
def change(
    member: Member,
    role: str | None = None,
    counted: bool | None = None,
    removed: bool | None = None,
    languages: Sequence[str] | None = None,
) -> None:
    """Change a role or languages, leave someone's annotations out of the labels, or remove them.

    Each can be undone: nobody's annotations are deleted.
    """
    project = member.project
    settling.lock(project)
    recount = counted not in (None, member.counted)
    changes = {"role": role, "counted": counted, "removed": removed}
    Member.objects.filter(pk=member.pk).update(
        **{k: v for k, v in changes.items() if v is not None}
    )
    member.refresh_from_db()
    if not project.members.filter(role=Role.MANAGER, removed=False).exists():
        raise Problem("A project needs a manager. Make someone else one first.")
    if member.removed or not member.may(Role.ANNOTATOR):
        leases.release(member)
    if languages is not None:
        readers.declare(member, languages)
    if recount:
        theirs = project.annotations.filter(annotator=member.user, current=True)
        settling.settle(project, set(theirs.values_list("wording", flat=True)))
        jobs.announce("labels changed", project.pk)


def reset_link(manager: Member, member: Member, site: str) -> str:
    """A sign-in link for someone who lost their password.

    Whoever holds it is that person in all their projects, so the manager must manage them all.
    """
    managed = manager.user.memberships.filter(role=Role.MANAGER, removed=False).values("project")
    elsewhere = member.user.memberships.filter(removed=False).exclude(project__in=managed)
    if member.user.is_staff or member.user.is_superuser or elsewhere.exists():
        raise Problem(
            f"{member.user} has rights beyond your projects. Ask whoever runs Tocsin to run "
            "`tocsin login-link` for them."
        )
    return accounts.sign_in_link(member.user, site)
