"""The tags and filters that all pages share: `{% load shell %}`."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from django import template
from django.conf import settings
from django.template import RequestContext
from django.templatetags.static import static
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.models import Member, PostClass
from frontend import marking, navigation
from frontend.job_titles import JOB_TITLES
from frontend.palette import colour
from jobs import service as jobs
from jobs.models import Job

register = template.Library()
register.filter(colour)


@register.simple_tag
def icon(name: str) -> SafeString:
    """A symbol of icons.svg. It is decoration: say the same in words beside it."""
    sprite = static("frontend/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )


@register.simple_tag(takes_context=True)
def navigation_sections(context: RequestContext) -> list[navigation.Section]:
    return navigation.sections(context["member"], context.request.path)


@register.filter
def may(member: Member, role: str) -> bool:
    return member.may(role)


@register.filter
def chip(post_class: PostClass) -> SafeString:
    """A class's name with its colour."""
    return format_html('<span class="chip {}">{}</span>', colour(post_class), post_class.title)


@register.simple_tag(takes_context=True)
def chips(context: RequestContext, class_ids: Iterable[int]) -> SafeString:
    """The chips of these classes. The context has the project's classes as `class_by_id`."""
    return format_html_join(" ", "{}", ([chip(context["class_by_id"][pk])] for pk in class_ids))


@register.filter
def differs_from(class_ids: Iterable[int], others: Iterable[int]) -> bool:
    return set(class_ids) != set(others)


@register.simple_tag
def post_text(
    text: str,
    spans: Iterable[Sequence[int]] | None = None,
    tokens: Collection[int] | None = None,
    attention: Iterable[float] | None = None,
    by_model: bool = False,
) -> SafeString:
    """A post, with a rationale given as `spans` or `tokens`, and `attention` for each token."""
    weights = [] if attention is None else [float(weight) for weight in attention]
    return marking.drawn(text, spans or (), tokens or (), weights, by_model)


@register.inclusion_tag("frontend/parts/job.html", takes_context=True)
def job_progress(context: RequestContext, job: Job, reload: bool = False) -> dict[str, Any]:
    """Follows a job. When it ends, `job-finished` bubbles up, or with `reload` the page reloads."""
    queue, _ = settings.JOBS[job.kind]
    return {
        "job": job,
        "title": JOB_TITLES[job.kind],
        "reload": reload,
        "member": context["member"],
        "unserved": job.state == Job.State.QUEUED and queue in jobs.unserved_queues(),
    }


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None or isinstance(share, str) else f"{share:.{digits}%}"


@register.filter
def sure(confidence: float) -> str:
    """No model has earned 100%, so it is never rounded up to that."""
    return percent(min(confidence, 0.99))


@register.filter
def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{max(seconds, 1):.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@register.filter
def when(moment: datetime | None) -> str:
    """A date and time in the project's zone."""
    return _time(moment, _in_full(moment)) if moment else ""


@register.filter
def ago(moment: datetime | None) -> str:
    """How long ago, for the last day; the date and time before that."""
    if moment is None:
        return ""
    seconds = (timezone.now() - moment).total_seconds()
    if not 0 <= seconds < 24 * 3600:
        return when(moment)
    return _time(moment, "just now" if seconds < 60 else f"{duration(seconds)} ago")


def _in_full(moment: datetime) -> str:
    return format_date(timezone.localtime(moment), "j M Y, H:i")


def _time(moment: datetime, shown: str) -> SafeString:
    title = f"{_in_full(moment)} {timezone.get_current_timezone_name()}"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), title, shown)
