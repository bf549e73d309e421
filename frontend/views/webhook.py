"""The page of the webhook that announces triage's alerts."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.models import Member, Role
from frontend.pages import PageRequest, problems_on, project_page
from jobs import service as jobs
from monitoring import hosts
from monitoring.models.triage import Delivery
from monitoring.triage import feed, webhooks


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=hosts.LONGEST_ADDRESS,
        widget=forms.URLInput({"placeholder": "https://dispatch.example.org/tocsin"}),
    )
    enabled = forms.BooleanField(
        label="Announce alerts",
        required=False,
        initial=True,
        help_text="What comes while this is off is not announced afterwards.",
    )


@project_page(reads=Role.MANAGER)
@never_cache
def overview(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    found = webhooks.find(project)
    initial = forms.model_to_dict(found) if found else None
    form = WebhookForm(request.POST or None, initial=initial)
    if form.is_valid():
        with problems_on(form):
            webhooks.configure(project, **form.cleaned_data)
            request.session[_new_secret(member)] = found is None
            messages.success(request, "The webhook is saved.")
            return redirect("webhook", project.slug)
    log = list(webhooks.log(project))
    context = {
        "form": form,
        "webhook": found,
        "new_secret": not request.htmx and request.session.pop(_new_secret(member), False),
        "states": feed.STATES,
        "log": log,
        "unsent": any(each.type != Delivery.Type.TEST and _unsent(each) for each in log),
        "allowed": settings.OUTBOUND_HOSTS,
        "no_worker": settings.JOBS["alert"][0] in jobs.unserved_queues(),
    }
    return render(request, "frontend/triage_webhook.html", context)


@require_POST
@project_page()
def act(request: PageRequest, member: Member) -> HttpResponse:
    project = member.project
    match request.POST.get("action"):
        case "test":
            webhooks.test(project)
            messages.success(request, "A test is on its way. The log will say how it went.")
        case "retry":
            webhooks.retry(project)
            messages.success(request, "They are on their way again.")
        case "secret":
            webhooks.renew_secret(project)
            request.session[_new_secret(member)] = True
            messages.success(request, "There is a new secret. Give it to the receiver.")
        case "remove":
            webhooks.remove(project)
            messages.success(request, "The webhook is removed.")
    return redirect("webhook", project.slug)


def _new_secret(member: Member) -> str:
    """In the session: the next page shows the secret, and no later one."""
    return f"new_webhook_secret_{member.project_id}"


def _unsent(delivery: Delivery) -> bool:
    return delivery.attempts > 0 and delivery.state != Delivery.State.DELIVERED
