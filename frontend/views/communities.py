from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation import languages
from annotation.api.errors import valid
from annotation.models import Member, Role
from frontend import flow_chart
from frontend.pages import PageRequest, project_page
from jobs.problem import Problem
from monitoring.communities import countries, names, service
from monitoring.communities.api import AnalysisSerializer
from monitoring.models.communities import LONGEST_NAME, Community

SHARES_SHOWN = 4


@project_page(reads=Role.MANAGER)
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        service.request(project, **valid(AnalysisSerializer(data=request.POST.dict())))
        return redirect("communities", project.slug)
    # The job is read first: if it ends in between, what it found is there to be shown.
    job, network = service.latest_job(project), service.current(project)
    communities = list(network.communities.all()) if network else []
    shown = {
        "job": job if job and job.state != job.State.DONE else None,
        "network": network,
        "outdated": network and service.is_outdated(network),
        "no_authors": not communities and not service.seems_to_have_authors(project),
        "asked": job.params if job and job.active else network and network.asked,
        "prunings": {name: title for name, (title, _) in service.PRUNINGS.items()},
        "chart": flow_chart.draw(communities),
        "cards": [_card(each) for each in communities],
        "longest_name": LONGEST_NAME,
    }
    return render(request, "frontend/communities.html", shown)


@require_POST
@project_page(reads=Role.MANAGER)
def name(request: PageRequest, member: Member, id: int) -> HttpResponse:
    if not (community := Community.objects.filter(network=member.project.pk, pk=id).first()):
        raise Problem("The communities have been found afresh meanwhile. Give the name again.")
    names.give(community, request.POST.get("name", ""))
    page = reverse("communities", args=[member.project.slug])
    return redirect(f"{page}#community-{community.number}")


def _card(community: Community) -> dict[str, Any]:
    return {
        "community": community,
        "languages": _shares(community.languages, languages.name),
        "countries": _shares(community.countries, countries.name),
        "located": sum(count for _, count in community.countries),
    }


def _shares(counts: Sequence[Any], title: Callable[[str], str]) -> list[tuple[str, float]]:
    total = sum(count for _, count in counts)
    shown = counts[:SHARES_SHOWN]
    return [(title(code), count / total) for code, count in shown if count >= total / 100]
