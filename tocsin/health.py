"""What a load balancer or a container's health check asks. Neither answer needs a sign-in."""

import logging

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jobs import service as jobs

log = logging.getLogger(__name__)


@never_cache
@require_safe
def alive(request: HttpRequest) -> JsonResponse:
    """Asks nothing of the database, as restarting this process would not bring that back."""
    return JsonResponse({"alive": True})


@never_cache
@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    """People can label with no worker and no broker, so only the database decides."""
    try:
        unserved = jobs.unserved_queues()
    except Error as error:
        log.warning("The database can't be used: %s", error)
        connection.close()
        return JsonResponse({"ready": False, "cause": "The database can't be used."}, status=503)
    return JsonResponse({"ready": True, "queues_without_a_worker": unserved})
