"""Routes under /api/projects/{project}/."""

from django.urls import path

from annotation.api import annotating, hints, imports, jobs, projects, reviewing, team

urlpatterns = [
    path("classes/", projects.Classes.as_view(), name="classes"),
    path("classes/<int:id>/", projects.OneClass.as_view(), name="class"),
    path("classes/<int:id>/merge/", projects.Merge.as_view(), name="merge"),
    path("hint/", hints.HintQuestion.as_view(), name="hint"),
    path("next/", annotating.Next.as_view(), name="next"),
    path("annotations/", annotating.Annotations.as_view(), name="annotations"),
    path("annotations/<path:post>/", annotating.OwnAnnotation.as_view(), name="annotation"),
    path("flags/", annotating.Flags.as_view(), name="flags"),
    path("flags/<path:post>/", reviewing.PostFlags.as_view(), name="post-flags"),
    path("review/", reviewing.Cases.as_view(), name="review"),
    path("agreement/", reviewing.Agreement.as_view(), name="agreement"),
    path("members/", team.Members.as_view(), name="members"),
    path("members/<int:id>/", team.OneMember.as_view(), name="member"),
    path("members/<int:id>/sign-in-link/", team.ResetLink.as_view(), name="reset-link"),
    path("invitations/", team.Invitations.as_view(), name="invitations"),
    path("invitations/<int:id>/", team.OneInvitation.as_view(), name="invitation"),
    path("imports/", imports.Imports.as_view(), name="imports"),
    path("imports/<int:id>/", imports.OneImport.as_view(), name="import"),
    path("imports/<int:id>/preview/", imports.Preview.as_view(), name="import-preview"),
    path("imports/<int:id>/start/", imports.Start.as_view(), name="import-start"),
    path("imports/<int:id>/undo/", imports.Undo.as_view(), name="import-undo"),
    path("jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("jobs/<int:id>/", jobs.OneJob.as_view(), name="job"),
]
