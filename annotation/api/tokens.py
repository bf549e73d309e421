from typing import Any

from django.contrib.auth.models import User
from rest_framework import authentication, exceptions

from annotation import accounts


class BearerAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Any]:
        if user := accounts.api_user(key):
            return user, None
        raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
