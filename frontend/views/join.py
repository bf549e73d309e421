from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation import accounts, team
from annotation.models import Role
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
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Someone who is signed in joins with one press. Anyone else picks a name and a password."""
    form = NewcomerForm(request.POST if request.method == "POST" else None)
    user = request.user if request.user.is_authenticated else None
    try:
        invitation = team.invitation(secret)
        if request.method == "POST" and (user or form.is_valid()):
            with transaction.atomic():
                member = team.join(invitation, user or form.save())
            if user is None:
                login(request, member.user)
            start = "annotate" if member.role == Role.ANNOTATOR else "home"
            return redirect(start, member.project.slug)
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("projects" if user else "sign-in")
    return render(request, "frontend/join.html", {"invitation": invitation, "form": form})
