"""The part of the settings that decides who is let in, and what a browser may do."""

import os
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

# The address that other people reach this server at, for the links that they are given.
PUBLIC_URL = os.environ.get("TOCSIN_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
_name = _public.hostname or "localhost"
PUBLIC_HOST = f"[{_name}]" if ":" in _name else _name
HTTPS = _public.scheme == "https"

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_SSL_HOST = _public.netloc
SECURE_REDIRECT_EXEMPT = [r"^(health|ready|metrics)$"]  # their callers are behind the proxy
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# Browsers' preload list takes whole domains, and takes months to leave: that is not ours to ask.
SILENCED_SYSTEM_CHECKS = ["security.W021"]
CSRF_TRUSTED_ORIGINS = [f"https://{_public.netloc.lower()}"] if HTTPS else []
CSRF_COOKIE_HTTPONLY = True  # scripts read the token from the page

# Waitress takes the visitor's address and scheme from this peer's headers, and drops anyone
# else's. Django's own SECURE_PROXY_SSL_HEADER would believe whoever sent them.
PROXY = os.environ.get("TOCSIN_PROXY", "").strip()
WAITRESS_OPTIONS = (
    {"trusted_proxy": PROXY, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    if PROXY
    else {}
)

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],  # the API page's icons are in its style sheet
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

OIDC_ISSUER = os.environ.get("TOCSIN_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("TOCSIN_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("TOCSIN_OIDC_CLIENT_SECRET", "")
OIDC_NAME = os.environ.get("TOCSIN_OIDC_NAME") or urlsplit(OIDC_ISSUER).hostname or ""

METRICS_TOKEN = os.environ.get("TOCSIN_METRICS_TOKEN", "")
