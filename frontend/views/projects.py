from django.http import HttpResponse
from django.shortcuts import render

from annotation import access, projects
from frontend.pages import PageRequest, page


@page
def listing(request: PageRequest) -> HttpResponse:
    shown = {
        "memberships": projects.memberships(request.user),
        "may_create": access.may_create_projects(request.user),
    }
    return render(request, "frontend/projects.html", shown)
