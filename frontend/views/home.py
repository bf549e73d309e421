from django.http import HttpResponse
from django.shortcuts import render

from annotation.models import Member
from frontend.pages import PageRequest, project_page


@project_page()
def home(request: PageRequest, member: Member) -> HttpResponse:
    return render(request, "frontend/home.html")
