"""Routes under /api/projects/{project}/."""

from django.urls import path

from learning.api import assessment, export, languages, posts, readings, versions

urlpatterns = [
    path("posts/", posts.Posts.as_view(), name="posts"),
    path("posts/<path:post>/", posts.OnePost.as_view(), name="post"),
    path("export/", export.Download.as_view(), name="export"),
    path("labels/", posts.BulkLabel.as_view(), name="bulk-label"),
    path("queue/", posts.SendToQueue.as_view(), name="send-to-queue"),
    path("train/", versions.Train.as_view(), name="train"),
    path("models/", versions.Versions.as_view(), name="models"),
    path("models/<int:number>/", versions.OneVersion.as_view(), name="model"),
    path("models/<int:number>/promote/", versions.Promote.as_view(), name="promote"),
    path("models/<int:number>/file/", versions.ModelFile.as_view(), name="model-file"),
    path("predict/", readings.Predict.as_view(), name="predict"),
    path("probe/", readings.Probe.as_view(), name="probe"),
    path("attention/", readings.Attention.as_view(), name="attention"),
    path("phrases/", readings.Phrases.as_view(), name="phrases"),
    path("evaluation/", readings.Evaluation.as_view(), name="evaluation"),
    path("languages/", languages.Languages.as_view(), name="languages"),
    path("curve/", assessment.LearningCurve.as_view(), name="curve"),
    path("mistakes/", assessment.Mistakes.as_view(), name="mistakes"),
]
