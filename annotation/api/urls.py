"""Routes under /api/projects/{project}/."""

from django.urls import path

from annotation.api import annotating, jobs, projects

urlpatterns = [
    path("", projects.OneProject.as_view(), name="project"),
    path("classes/", projects.Classes.as_view(), name="classes"),
    path("classes/<int:id>/", projects.OneClass.as_view(), name="class"),
    path("classes/<int:id>/merge/", projects.Merge.as_view(), name="merge"),
    path("next/", annotating.Next.as_view(), name="next"),
    path("annotations/", annotating.Annotations.as_view(), name="annotations"),
    path("annotations/<path:post>/", annotating.OwnAnnotation.as_view(), name="annotation"),
    path("flags/", annotating.Flags.as_view(), name="flags"),
    path("jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("jobs/<int:id>/", jobs.OneJob.as_view(), name="job"),
]
