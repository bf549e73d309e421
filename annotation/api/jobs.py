from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.access import ProjectView
from jobs import service as jobs
from jobs.models import Job


class JobSerializer(serializers.ModelSerializer):
    seconds_left = serializers.IntegerField(read_only=True, allow_null=True)

    class Meta:
        model = Job
        fields = [
            *["id", "kind", "state", "stage", "progress", "seconds_left", "cancelling"],
            *["result", "error", "created_at", "finished_at"],
        ]


class JobsSerializer(serializers.Serializer):
    jobs = JobSerializer(many=True)
    unserved_queues = serializers.ListField(
        child=serializers.CharField(), help_text="Jobs on these wait, as no worker is running."
    )


class Jobs(ProjectView):
    @extend_schema(responses=JobsSerializer, operation_id="jobs_list")
    def get(self, request: Request, project: str) -> Response:
        """The latest jobs, and whether workers are there to do them."""
        latest = Job.objects.filter(project_id=self.project.pk).order_by("-pk")[:50]
        state = {"jobs": latest, "unserved_queues": jobs.unserved_queues()}
        return Response(JobsSerializer(state).data)


class OneJob(ProjectView):
    serializer_class = JobSerializer

    def get(self, request: Request, project: str, id: int) -> Response:
        """A job's progress, and its result or error."""
        return Response(JobSerializer(self.job(id)).data)

    @extend_schema(responses={202: JobSerializer})
    def delete(self, request: Request, project: str, id: int) -> Response:
        """Cancel a job."""
        job = self.job(id)
        jobs.cancel(job)
        return Response(JobSerializer(job).data, status=202)

    def job(self, pk: int) -> Job:
        return get_object_or_404(Job, project_id=self.project.pk, pk=pk)
