from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation import accounts, throttle
from frontend import door
from jobs.problem import Problem

CAME_BY_LINK = "came_by_link"  # in the session: they may set a password without the old one


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password don’t match. Try again, or ask for a link.",
    }

    def clean_username(self) -> str:
        """Phones capitalize the first letter."""
        typed = accounts.username_of(self.cleaned_data["username"])
        names = User.objects.filter(username__iexact=typed).values_list("username", flat=True)
        return names[0] if len(names) == 1 else typed

    def clean(self) -> dict[str, Any]:
        request = cast(HttpRequest, self.request)
        allowances = door.guesses(request, self.cleaned_data.get("username", ""))
        throttle.spend(allowances)
        cleaned = super().clean()
        if self.get_user():
            throttle.give_back(allowances)
        return cleaned


class ByPassword(LoginView):
    template_name = "frontend/sign_in.html"
    form_class = SignInForm
    redirect_authenticated_user = True

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        onwards = HttpResponseRedirect(self.get_success_url())
        return door.let_in(self.request, form.get_user(), onwards)


by_password = door.throttled(ByPassword.as_view())


@never_cache
@require_safe
@door.throttled
def by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "HEAD":  # mail scanners and chat previews look before the person does
        return HttpResponse()
    try:
        user = accounts.redeem(secret)
    except Problem as problem:
        door.count_wrong_link(request)
        messages.error(request, str(problem))
        return redirect("sign-in")
    response = door.let_in(request, user, redirect("projects"))
    request.session[CAME_BY_LINK] = True
    return response
