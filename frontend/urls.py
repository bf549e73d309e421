from django.contrib.auth.views import LogoutView
from django.urls import include, path

from frontend.views import (
    home,
    jobs,
    join,
    posts,
    projects,
    review,
    sign_in,
    team,
)

# Under /projects/{project}/. A page's own routes share its first segment, which is how the
# navigation knows where the person is.
in_project = [
    path("", home.home, name="home"),
    path("jobs/<int:id>/", jobs.progress, name="job"),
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
    path("sign-in/", sign_in.by_password, name="sign-in"),
    path("sign-in/<str:secret>/", sign_in.by_link, name="sign-in-link"),
    path("join/<str:secret>/", join.join, name="join"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("projects/<str:project>/", include(in_project)),
]
