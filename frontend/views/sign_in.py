from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation import accounts
from jobs.problem import Problem


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password don’t match. Try again, or ask for a link.",
    }


by_password = LoginView.as_view(
    template_name="frontend/sign_in.html", form_class=SignInForm, redirect_authenticated_user=True
)


@never_cache
@require_safe
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "HEAD":  # mail scanners and chat previews look before the person does
        return HttpResponse()
    try:
        login(request, accounts.redeem(secret))
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("sign-in")
    return redirect("projects")
