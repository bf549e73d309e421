from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation import accounts
from jobs.problem import Problem

MOST_GUESSES = 10
MINUTES_LOCKED = 5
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
        key = "guesses:" + accounts.digest_of(self.cleaned_data.get("username", ""))
        cache.add(key, 0, MINUTES_LOCKED * 60)
        if cache.incr(key) > MOST_GUESSES:
            raise ValidationError(
                f"Too many wrong passwords. Wait {MINUTES_LOCKED} minutes, or ask for a link."
            )
        cleaned = super().clean()
        if self.get_user():
            cache.delete(key)
        return cleaned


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
    request.session[CAME_BY_LINK] = True
    return redirect("projects")
