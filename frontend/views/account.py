from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation import accounts, throttle
from frontend import door
from frontend.pages import PageRequest, page
from frontend.views.sign_in import CAME_BY_LINK


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What will use it?",
        max_length=100,
        widget=forms.TextInput({"placeholder": "Nightly import script"}),
    )


@never_cache
@page
def account(request: PageRequest) -> HttpResponse:
    user, action = request.user, request.POST.get("action")
    password_form = _password_form(request, sent=action == "password")
    if password_form.is_bound:  # or a browser that was left open could try every password
        throttle.spend(door.guesses(request, user.username))
    if password_form.is_valid():
        throttle.give_back(door.guesses(request, user.username))
        accounts.set_password(user, password_form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, f"Your password is set. Sign in as “{user.username}”.")
        return redirect("account")

    token_form, secret = TokenForm(request.POST if action == "token" else None), None
    if token_form.is_valid():
        # No redirect: the secret would have to be stored to outlive it.
        secret = accounts.new_api_token(user, token_form.cleaned_data["name"])
        token_form = TokenForm()
    shown = {
        "password_form": password_form,
        "token_form": token_form,
        "secret": secret,
        "connected": settings.OIDC_ISSUER and user.identities.exists(),
        "tokens": user.api_tokens.order_by("-pk"),
    }
    return render(request, "frontend/account.html", shown)


@require_POST
@page
def revoke(request: PageRequest, id: int) -> HttpResponse:
    accounts.revoke_api_token(request.user, id)
    messages.success(request, "The token no longer works.")
    return redirect("account")


def _password_form(request: PageRequest, sent: bool) -> SetPasswordForm:
    # A link is how someone who forgot their password gets in.
    knows_one = request.user.has_usable_password() and not request.session.get(CAME_BY_LINK)
    kind = PasswordChangeForm if knows_one else SetPasswordForm
    form = kind(request.user, request.POST if sent else None)
    form.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
    form.fields["new_password2"].label = "New password, again"
    form.fields["new_password2"].help_text = ""
    if knows_one:
        form.fields["old_password"].widget.attrs.pop("autofocus")
    return form
