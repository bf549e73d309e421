from django.contrib import messages
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation import accounts, team, throttle
from frontend import door
from jobs.problem import Problem


class NewcomerForm(UserCreationForm):
    def __init__(self, data: dict | None = None) -> None:
        super().__init__(data)
        name, password, again = self.fields.values()
        name.label, name.help_text = "Your name", "Your team will see it, and you sign in with it."
        password.help_text = "At least 8 characters, and not a common one."
        again.label, again.help_text = "Password again", ""

    def clean_username(self) -> str:
        self.cleaned_data["username"] = accounts.username_of(self.cleaned_data["username"])
        return super().clean_username()


@never_cache
@door.throttled
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Someone who is signed in joins with one press. Anyone else picks a name and a password."""
    form = NewcomerForm(request.POST if request.method == "POST" else None)
    user = request.user if request.user.is_authenticated else None
    try:
        invitation = team.invitation(secret)
    except Problem as problem:
        door.count_wrong_link(request)
        return _refused(request, problem)
    if request.method == "POST":
        throttle.spend(door.joinings(request, secret))
        if user or form.is_valid():
            try:
                with transaction.atomic():
                    member = team.join(invitation, user or form.save())
            except Problem as problem:
                return _refused(request, problem)
            onwards = door.first_page(member)
            return onwards if user else door.let_in(request, member.user, onwards)
    shown = {"invitation": invitation, "form": form, "secret": secret}
    return render(request, "frontend/join.html", shown)


def _refused(request: HttpRequest, problem: Problem) -> HttpResponse:
    messages.error(request, str(problem))
    return redirect("projects" if request.user.is_authenticated else "sign-in")
