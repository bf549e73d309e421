"""Routes under /api/projects/{project}/."""

from django.urls import path

from annotation.api import annotating, jobs, projects, team

urlpatterns = [
    path("", projects.OneProject.as_view(), name="project"),
    path("classes/", projects.Classes.as_view(), name="classes"),
    path("classes/<int:id>/", projects.OneClass.as_view(), name="class"),
    path("classes/<int:id>/merge/", projects.Merge.as_view(), name="merge"),
    path("next/", annotating.Next.as_view(), name="next"),
    path("annotations/", annotating.Annotations.as_view(), name="annotations"),
    path("annotations/<path:post>/", annotating.OwnAnnotation.as_view(), name="annotation"),
    path("flags/", annotating.Flags.as_view(), name="flags"),
    path("flags/<path:post>/", team.PostFlags.as_view(), name="post-flags"),
    path("review/", team.Cases.as_view(), name="review"),
    path("agreement/", team.Agreement.as_view(), name="agreement"),
    path("members/", team.Members.as_view(), name="members"),
    path("members/<int:id>/", team.OneMember.as_view(), name="member"),
    path("members/<int:id>/sign-in-link/", team.ResetLink.as_view(), name="reset-link"),
    path("invitations/", team.Invitations.as_view(), name="invitations"),
    path("invitations/<int:id>/", team.OneInvitation.as_view(), name="invitation"),
    path("jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("jobs/<int:id>/", jobs.OneJob.as_view(), name="job"),
]
