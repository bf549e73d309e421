from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from annotation.models import Member
from frontend.pages import PageRequest, outdating, project_page
from jobs import service as jobs
from jobs.models import Job


@project_page()
def progress(request: PageRequest, member: Member, id: int) -> HttpResponse:
    """What `{% job_progress %}` polls. A POST cancels the job."""
    job = get_object_or_404(Job, project_id=member.project.pk, pk=id)
    if request.method == "POST":
        jobs.cancel(job)
    reload = "reload" in request.GET
    response = render(request, "frontend/job.html", {"job": job, "reload": reload})
    if reload and not job.active:
        return outdating(response)
    if not job.active:
        trigger_client_event(response, "job-finished", {"id": job.pk, "state": job.state})
    return response
