from django.contrib.auth.views import LogoutView
from django.urls import include, path

from frontend.views import (
    home,
    jobs,
    projects,
    sign_in,
)

# Under /projects/{project}/. A page's own routes share its first segment, which is how the
# navigation knows where the person is.
in_project = [
    path("", home.home, name="home"),
    path("jobs/<int:id>/", jobs.progress, name="job"),
]

urlpatterns = [
    path("", projects.listing, name="projects"),
    path("sign-in/", sign_in.by_password, name="sign-in"),
    path("sign-in/<str:secret>/", sign_in.by_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("projects/<str:project>/", include(in_project)),
]
