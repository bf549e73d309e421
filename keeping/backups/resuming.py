"""What a restored database needs before work goes on in it."""

from datetime import UTC, datetime

from django.conf import settings

from annotation.models import Project
from jobs import runner
from jobs import service as jobs
from jobs.models import Job, Worker
from jobs.problem import Problem
from learning import choices
from learning.models import ModelVersion
from monitoring.models.ranking import Ranker
from monitoring.models.tracking import Tracking
from monitoring.models.triage import Delivery, Webhook
from monitoring.triage import alerts

NOT_SENT = "Not sent after the restore, as it may have gone out since the backup was made."


def check_encoders() -> None:
    """Only the operator decides which are loaded, whatever a backup's rows say."""
    quick = ModelVersion.objects.filter(kind="quick").exclude(folder="")
    trainings = Job.objects.filter(kind="train", state__in=Job.ACTIVE)
    used = [
        *Project.objects.values_list("encoder", flat=True),
        *Tracking.objects.values_list("encoder", flat=True),
        *quick.values_list("settings__encoder", flat=True),
        *trainings.values_list("params__options__encoder", flat=True),
    ]
    if others := {str(each) for each in used if each} - set(choices.encoders()):
        raise Problem(
            f"The backup uses the encoder {min(others)!r}, which is not allowed here. If you trust "
            "it, add it to TOCSIN_ENCODERS and restore again. Nothing was changed."
        )


def resume() -> None:
    Worker.objects.all().delete()
    Job.objects.exclude(kind__in=settings.JOBS).delete()
    running = Job.objects.filter(state=Job.State.RUNNING)
    running.update(attempts=0, process="", heartbeat_at=datetime.fromtimestamp(0, UTC))
    runner.recover()
    # LightGBM's reader is not built for a stranger's trees, and workers fit them anew in seconds.
    Ranker.objects.all().delete()
    for pk in Project.objects.values_list("pk", flat=True):
        jobs.request("index", pk)

    waiting = Delivery.objects.filter(state=Delivery.State.WAITING)
    waiting.update(state=Delivery.State.FAILED, outcome=NOT_SENT)
    for webhook in Webhook.objects.all():
        alerts.start_from_now(webhook)
        webhook.save()
