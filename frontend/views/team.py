from typing import Any

import segno
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation import reviewing, team
from annotation.api.team import site
from annotation.models import Member, Role
from frontend.forms import chosen
from frontend.pages import PageRequest, project_page

LOOPBACK = ("//127.0.0.1", "//localhost", "//[::1]")


class InvitationForm(forms.Form):
    role = forms.ChoiceField(choices=Role, initial=Role.ANNOTATOR, label="They join as")
    hours = forms.TypedChoiceField(
        choices=[(1, "1 hour"), (12, "12 hours"), (48, "2 days"), (168, "7 days")],
        coerce=int,
        initial=48,
        label="The link works for",
    )


class MemberForm(forms.Form):
    role = forms.ChoiceField(choices=Role, required=False)
    counted = forms.NullBooleanField()
    removed = forms.NullBooleanField()


@project_page(reads=Role.MANAGER)
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    context = {
        "work": reviewing.work(project, reviewing.measure_agreement(project)),
        "invitations": team.open_invitations(project),
        "form": InvitationForm(),
        "roles": Role.choices,
    }
    return render(request, "frontend/team.html", context)


@never_cache
@require_POST
@project_page()
def invite(request: PageRequest, member: Member) -> HttpResponse:
    fields = chosen(InvitationForm(request.POST))
    invitation, link = team.invite(member.project, site=site(request), **fields)
    return _show_link(request, link, invitation=invitation)


@require_POST
@project_page()
def withdraw(request: PageRequest, member: Member, id: int) -> HttpResponse:
    get_object_or_404(member.project.invitations, pk=id).delete()
    messages.success(request, "That link no longer works.")
    return redirect("team", member.project.slug)


@require_POST
@project_page()
def change(request: PageRequest, member: Member, id: int) -> HttpResponse:
    other = get_object_or_404(member.project.members, pk=id)
    fields = chosen(MemberForm(request.POST))
    team.change(other, fields["role"] or None, fields["counted"], fields["removed"])
    messages.success(request, f"Saved the change for {other.user}.")
    if other == member and (other.removed or not other.may(Role.MANAGER)):
        return redirect("projects")
    return redirect("team", member.project.slug)


@never_cache
@require_POST
@project_page()
def reset(request: PageRequest, member: Member, id: int) -> HttpResponse:
    other = get_object_or_404(member.project.members, pk=id)
    return _show_link(request, team.reset_link(member, other, site(request)), person=other.user)


def _show_link(request: PageRequest, link: str, **context: Any) -> HttpResponse:
    code = segno.make(link, micro=False).svg_inline(omitsize=True, light="#fff", border=3)
    local = any(host in link for host in LOOPBACK)
    context |= {"link": link, "code": code, "local": local}
    return render(request, "frontend/team_link.html", context)
