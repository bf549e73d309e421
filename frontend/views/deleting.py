from dataclasses import replace

from django import forms
from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation import projects, tombstones
from annotation.api import filters
from annotation.api.errors import valid
from annotation.models import Member, Role
from frontend.pages import PageRequest, project_page
from frontend.views.posts import ticked
from jobs import service as jobs
from jobs.english import counted
from jobs.models import Job
from jobs.problem import Problem
from keeping import dropping, erasing, purging, selecting
from learning import listing
from learning.api.posts import FilterSerializer
from monitoring.search.api import AskedSerializer, take_asked

SHOWN = 5
TYPED_FROM = 100  # to delete this many posts, one types their number


class RetentionForm(forms.Form):
    retention_days = forms.IntegerField(
        label="Days to keep a post after it arrives",
        required=False,
        min_value=1,
        max_value=36_500,
        help_text="Empty keeps posts for ever. Labelled posts go too, with their labels.",
    )


@project_page(reads=Role.MANAGER)
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project, overdue = member.project, 0
    form = RetentionForm(request.POST or None, initial={"retention_days": project.retention_days})
    if form.is_valid():
        days = form.cleaned_data["retention_days"]
        overdue = purging.expired(project, days).count() if days else 0
        if not overdue or request.POST.get("confirmed") == str(days):
            projects.change(project, retention_days=days)
            jobs.request("purge", project.pk, routine=not overdue)
            messages.success(request, "The retention period is saved.")
            return redirect("deleting", project.slug)
    work = Job.objects.filter(project_id=project.pk, kind__in=["erase", "purge"])
    context = {
        "form": form,
        "overdue": overdue,
        "buried": project.tombstones.count(),
        "jobs": work.filter(state__in=[*Job.ACTIVE, Job.State.FAILED]).order_by("pk"),
    }
    return render(request, "frontend/deleting.html", context)


def _still_valid(request: PageRequest) -> QueryDict:
    """The table's filter, unless it asks for posts like one that has just gone."""
    like = request.GET.get("like")
    gone = like and not request.member.project.posts.filter(external_id=like).exists()
    return QueryDict() if gone else request.GET


@require_POST
@project_page()
def posts(request: PageRequest, member: Member) -> HttpResponse:
    """Shows what would go, and deletes it once that is confirmed. A filter is in the query."""
    project, sent = member.project, request.POST
    selection = _selection(request, member)
    extent, mistyped = selecting.extent(project, selection), False
    count = extent.posts + extent.rejected
    typed = count + extent.reposts >= TYPED_FROM
    if count and "up_to" in sent:
        mistyped = typed and "".join(filter(str.isdigit, sent.get("count", ""))) != str(count)
        if not mistyped:
            done = erasing.request(project, replace(selection, reposts="reposts" in sent))
            count = done.posts + extent.rejected
            state = "being deleted" if done.job else "deleted"
            messages.success(request, f"{counted(count, 'post is', 'posts are')} {state}.")
            if done.job or selection.handle:
                return redirect("deleting", project.slug)
            return redirect(reverse("posts", args=[project.slug], query=_still_valid(request)))
    context = {
        "selection": selection,
        "extent": extent,
        "count": count,
        "typed": typed,
        "mistyped": mistyped,
        "shown": selection.posts(project).order_by("-pk")[:SHOWN],
    }
    return render(request, "frontend/deleting_posts.html", context)


@require_POST
@project_page()
def let_back(request: PageRequest, member: Member) -> HttpResponse:
    tombstones.lift(member.project)
    messages.success(request, "Deleted posts can now be imported or sent again.")
    return redirect("deleting", member.project.slug)


@require_POST
@project_page()
def whole_project(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.POST.get("confirm", "").strip() != project.slug:
        raise Problem(f"To delete this project, type {project.slug}. Nothing was deleted.")
    dropping.request(project)
    messages.success(request, f"{project} is gone, and a worker is deleting what it held.")
    return redirect("projects")


def _selection(request: PageRequest, member: Member) -> selecting.Selection:
    project, sent = member.project, request.POST
    last = project.posts.aggregate(last=Max("pk"))["last"] or 0
    confirmed = sent.get("up_to", "")
    up_to = min(int(confirmed[:18]), last) if confirmed.isdecimal() else last
    if sent.get("all"):
        if take_asked(valid(AskedSerializer(data=request.GET))):
            raise Problem("A search ranks every post. Tick those that are to go.")
        wanted = filters.in_zone(valid(FilterSerializer(data=request.GET)), project.zone)
        return selecting.Selection(matching=listing.Filter(**wanted), up_to=up_to)
    if author := sent.get("author", "").strip():
        return selecting.Selection(author=author, up_to=up_to)
    if ids := ticked(request):
        return selecting.Selection(ids, up_to=up_to)
    raise Problem("Tick some posts first, or choose all that match.")
