"""A stand-in for an OpenID Connect provider, on loopback, which approves whoever `person` is."""

import base64
import hashlib
import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT, SECRET = "tocsin", "the-clients-secret"


def new_key():
    return ECKey.generate_key("P-256", {"kid": "only"})


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.person = {"sub": "1", "preferred_username": "nia"}  # the ID token's claims
        self.published = self.signing = new_key()
        self.asked = {}

    def approve(self, address):
        """Where it sends a browser that came to this address."""
        asked, code = dict(parse_qsl(urlsplit(address).query)), secrets.token_hex()
        self.asked[code] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def tokens(self, form, authorization):
        asked = self.asked.pop(form["code"])
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert proof.decode().rstrip("=") == asked["code_challenge"]
        assert base64.b64decode(authorization.split()[1]).decode() == f"{CLIENT}:{SECRET}"
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT, "iat": now, "exp": now + 60}
        claims |= {"nonce": asked["nonce"], **self.person}
        signed = jwt.encode({"alg": "ES256", "kid": "only"}, claims, self.signing)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": signed}

    def description(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/authorize"):
            self.send_response(302)
            self.send_header("Location", self.server.approve(self.path))
            self.end_headers()
        elif self.path == "/keys":
            self.answer({"keys": [self.server.published.as_dict(private=False)]})
        else:
            self.answer(self.server.description())

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.answer(self.server.tokens(form, self.headers["Authorization"]))

    def answer(self, body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def trusted_by(settings):
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01], daemon=True).start()
        settings.OIDC_ISSUER, settings.OIDC_NAME = provider.url, "Relief ID"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT, SECRET
        yield provider
        provider.shutdown()
