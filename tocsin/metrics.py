"""Metrics for Prometheus. Their labels are routes, kinds of job and projects' slugs, never text."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from annotation.models import Tally
from jobs import service as jobs
from jobs import troubles
from jobs.models import Job
from monitoring.models.sources import Source

Respond = Callable[[HttpRequest], HttpResponseBase]

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}
_REQUESTS = Histogram(
    "tocsin_request_seconds",
    "How long this process took to begin an answer.",
    ["route", "method", "status"],
    buckets=[0.01, 0.03, 0.1, 0.3, 1, 3, 10],
)


def timed(respond: Respond) -> Respond:
    """The middleware. A visitor can't choose a label, so the number of series is bounded."""

    def timing(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = respond(request)
        _REQUESTS.labels(
            f"/{request.resolver_match.route}" if request.resolver_match else "unknown",
            request.method if request.method in _METHODS else "other",
            response.status_code,
        ).observe(time.perf_counter() - started)
        return response

    return timing


@never_cache
@require_safe
def exposed(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404("Metrics are off. Set TOCSIN_METRICS_TOKEN to turn them on.")
    sent = request.headers.get("Authorization", "")
    if not constant_time_compare(sent, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    text = generate_latest(REGISTRY) + generate_latest(_Installation())
    return HttpResponse(text, content_type=CONTENT_TYPE_LATEST)


class _Installation(Collector):
    """Read from the database, so that one web server speaks for the workers of every machine."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _of_jobs()
        for count in ("posts", "labels"):
            rows = Tally.objects.values_list("project__slug", count)
            yield _gauge(count, f"A project's {count}.", ["project"], rows)
        failing = Source.objects.filter(paused=False, failures__gt=0).order_by()
        counts = failing.values_list("project__slug").annotate(Count("pk"))
        yield _gauge("sources_failing", "Sources whose last turn failed.", ["project"], counts)
        free = troubles.free_bytes()
        yield _gauge("disk_free_bytes", "On the disk of the data folder.", [], [[free]])


def _of_jobs() -> Iterator[GaugeMetricFamily]:
    counts = Job.objects.values_list("kind", "state").annotate(Count("pk"))
    yield _gauge("jobs", "Active jobs, and the last of each work.", ["kind", "state"], counts)
    now = timezone.now()
    oldest = Job.objects.filter(state="queued").values_list("kind").annotate(Min("created_at"))
    waits = dict.fromkeys(settings.JOBS, 0.0) | {k: (now - at).total_seconds() for k, at in oldest}
    yield _gauge("job_wait_seconds", "The age of the oldest waiting job.", ["kind"], waits.items())
    unserved = jobs.unserved_queues()
    served = [(queue, queue not in unserved) for queue in jobs.queues()]
    yield _gauge("queue_served", "1 if a living worker reads the queue.", ["queue"], served)


def _gauge(
    name: str, meaning: str, labels: list[str], rows: Iterable[Sequence[Any]]
) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"tocsin_{name}", meaning, labels=labels)
    for *values, number in rows:
        gauge.add_metric(values, number)
    return gauge
