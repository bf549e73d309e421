from django.contrib.auth.views import LogoutView
from django.urls import include, path

from frontend.views import (
    account,
    annotate,
    attention,
    classes,
    home,
    jobs,
    join,
    model,
    posts,
    projects,
    review,
    settings,
    sign_in,
    team,
)

# Under /projects/{project}/. A page's own routes share its first segment, which is how the
# navigation knows where the person is.
in_project = [
    path("", home.home, name="home"),
    path("annotate/", annotate.screen, name="annotate"),
    path("jobs/<int:id>/", jobs.progress, name="job"),
    path("work/", home.work, name="work"),
    path("attention/", attention.review, name="attention"),
    path("attention/phrases/", attention.leaned_on, name="phrases"),
    path("attention/try/", attention.try_text, name="try"),
    path("attention/<int:id>/probe/", attention.probe, name="attention-probe"),
    path("attention/<int:id>/label/", attention.label, name="attention-label"),
    path("model/", model.model, name="model"),
    path("model/train/", model.train, name="train"),
    path("model/retrain/", model.retrain, name="retrain"),
    path("model/import/", model.adopt, name="adopt"),
    path("model/versions/", model.listing, name="versions"),
    path("model/versions/<int:number>/", model.model, name="version"),
    path("model/versions/<int:number>/act/", model.act, name="version-action"),
    path("settings/", settings.settings, name="settings"),
    path("settings/classes/", classes.listing, name="classes"),
    path("settings/classes/<int:id>/", classes.edit, name="class"),
    path("settings/classes/<int:id>/act/", classes.act, name="class-action"),
    path("posts/", posts.table, name="posts"),
    path("posts/one/", posts.one, name="post"),
    path("posts/act/", posts.act, name="posts-act"),
    path("review/", review.cases, name="review"),
    path("review/agreement/", review.agreement, name="agreement"),
    path("review/answer/", review.answer, name="review-answer"),
    path("review/dismiss/", review.dismiss, name="review-dismiss"),
    path("team/", team.overview, name="team"),
    path("team/invite/", team.invite, name="team-invite"),
    path("team/invitations/<int:id>/withdraw/", team.withdraw, name="team-withdraw"),
    path("team/<int:id>/", team.change, name="team-member"),
    path("team/<int:id>/reset/", team.reset, name="team-reset"),
]

urlpatterns = [
    path("", projects.listing, name="projects"),
    path("new/", projects.new, name="new-project"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:id>/revoke/", account.revoke, name="revoke-token"),
    path("sign-in/", sign_in.by_password, name="sign-in"),
    path("sign-in/<str:secret>/", sign_in.by_link, name="sign-in-link"),
    path("join/<str:secret>/", join.join, name="join"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("projects/<str:project>/", include(in_project)),
]
