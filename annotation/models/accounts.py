from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from annotation.models.projects import Project, Role


class Secret(models.Model):
    """Something that is shown once. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class SignInLink(Secret):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"sign-in link for {self.user}"


class Invitation(Secret):
    """Lets anyone who has it join, until it expires: one QR code serves a whole room."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"invitation to {self.project}"


class ApiToken(Secret):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Identity(models.Model):
    """The account at an OpenID Connect provider that signs a user in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255, help_text="The provider's id for the account.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["issuer", "subject"], name="identity_has_one_user"),
            models.UniqueConstraint(fields=["issuer", "user"], name="user_has_one_identity"),
        ]

    def __str__(self) -> str:
        return f"{self.user} at {self.issuer}"


class Attempts(models.Model):
    """How often one party has lately tried to get in."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    since = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} attempts"
