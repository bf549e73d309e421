"""What every page's view starts from: who may open it, and how a Problem reaches the person."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh, reswap, retarget, trigger_client_event
from django_htmx.middleware import HtmxDetails

from annotation import access
from annotation.models import Member, Role
from annotation.reading import limits
from frontend import palette
from jobs.problem import Problem

View = Callable[..., HttpResponseBase]


class PageRequest(HttpRequest):
    """A request from someone who is signed in. Only project pages have `member`."""

    user: User
    htmx: HtmxDetails
    member: Member


def page(view: View) -> View:
    """A page for anyone who is signed in."""

    @wraps(view)
    def guarded(request: PageRequest, **route: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            # htmx would follow a redirect, and put the sign-in form in the middle of the page.
            if request.htmx:
                return HttpResponseClientRefresh()
            return redirect_to_login(request.get_full_path())
        try:
            return view(request, **route)
        except Problem as problem:
            return _shown(request, problem)

    return guarded


def project_page(reads: str = Role.VIEWER, writes: str = Role.MANAGER) -> Callable[[View], View]:
    """A page under /projects/{project}/. The view takes the request, the member and its route."""

    def decorate(view: View) -> View:
        @wraps(view)
        def in_project(request: PageRequest, project: str, **route: Any) -> HttpResponseBase:
            role = reads if request.method in ("GET", "HEAD") else writes
            request.member = access.membership(request.user, project, role)
            with timezone.override(request.member.project.zone), palette.of(request.member.project):
                return view(request, request.member, **route)

        guarded = page(in_project)
        cast(Any, guarded).reads = reads  # the navigation offers a page to those who may open it
        return guarded

    return decorate


@contextmanager
def problems_on(form: BaseForm) -> Iterator[None]:
    """Show a Problem on the form, so that what the person typed is still there."""
    try:
        yield
    except Problem as problem:
        form.add_error(None, str(problem))


def back(request: HttpRequest) -> HttpResponse:
    """To the page that the request came from, with its filters."""
    referer = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(referer, {request.get_host()})
    return redirect(referer if ours else "projects")


def outdating(response: HttpResponse) -> HttpResponse:
    """Have the page that polled reload, as soon as the reader would lose nothing by it."""
    return trigger_client_event(response, "page-outdated")


def error_page(request: HttpRequest, message: str, status: int = 400) -> HttpResponse:
    return render(request, "frontend/error.html", {"message": message}, status=status)


def context(request: HttpRequest) -> dict[str, Any]:
    """The context processor. A project page's templates also get `member` and `project`."""
    shown = {
        "oidc_name": settings.OIDC_ISSUER and settings.OIDC_NAME,
        "upload_bytes": limits.UPLOAD_BYTES,
    }
    member = getattr(request, "member", None)
    return shown | {"member": member, "project": member.project} if member else shown


def _shown(request: PageRequest, problem: Problem) -> HttpResponseBase:
    if request.htmx:
        messages.error(request, str(problem))
        response = render(request, "frontend/parts/messages.html")
        return reswap(retarget(response, "#messages"), "innerHTML")
    if request.method == "POST":
        messages.error(request, str(problem))
        return back(request)
    return error_page(request, str(problem))
