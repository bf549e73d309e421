from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.api.errors import valid
from annotation.models import Member, Role
from frontend import editions
from frontend.pages import PageRequest, project_page
from jobs.problem import Problem
from summarization import documents
from summarization.drafts import service
from summarization.drafts.api import DraftingSerializer
from summarization.drafts.reading import CAUTION, DraftReading
from summarization.models import Edition


@project_page(writes=Role.REVIEWER)
def draft(request: PageRequest, member: Member, id: int) -> HttpResponse:
    edition = get_object_or_404(Edition, briefing__project=member.project, pk=id)
    if request.method == "POST":
        service.request(edition, **valid(DraftingSerializer(data=request.POST.dict())))
        return redirect("draft", member.project.slug, id)
    # The job is read first: if it ends in between, its draft is there to be shown.
    job, found = service.job_of(edition), service.current(edition)
    shown = {
        "edition": edition,
        "heading": editions.heading(edition),
        "briefing_url": editions.address(edition),
        "job": job if job and job.state != job.State.DONE else None,
        "reading": found and DraftReading(found),
        "caution": CAUTION,
        "writer": service.writer_name(),
        "formats": documents.FORMATS,
    }
    return render(request, "frontend/draft.html", shown)


@project_page()
def document(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """The page that prints, or with `format` a download."""
    edition = get_object_or_404(Edition, briefing__project=member.project, pk=id)
    if not (found := service.current(edition)):
        raise Problem("This briefing has no draft. One goes when any of its posts is deleted.")
    personal = bool(request.GET.get("personal"))
    if (format := request.GET.get("format")) in documents.FORMATS:
        url = reverse("api:draft-document", args=[member.project.slug, id])
        return redirect(f"{url}?format={format}&personal={personal}")
    outline = DraftReading(found, masked=not personal).outline()
    return render(request, "frontend/briefing_print.html", {"outline": outline})
