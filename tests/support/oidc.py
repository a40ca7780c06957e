"""An OpenID Connect provider on loopback: oidc-provider-mock, which stands on Authlib.

with Provider() as provider, replica(stack, "auth", **provider.settings) as address:
    token = provider.token("u-1", org=tenant.name, groups=["hr"])
"""

import threading
import time
from urllib.parse import parse_qs, urlsplit

import flask
import httpx2
import jwt
import oidc_provider_mock
from werkzeug.serving import make_server

CLIENT_ID = "neverwho-console"


class Provider:
    def __init__(self):
        self.is_down = False
        self.key_fetches = 0
        app = oidc_provider_mock.app()
        app.before_request(self._before)
        app.after_request(self._after)
        with app.test_request_context():
            app.preprocess_request()
            self._storage = flask.g.oidc_provider_mock_storage
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.issuer = f"http://127.0.0.1:{self._server.server_port}"
        self.http = httpx2.Client(base_url=self.issuer, trust_env=False)
        # For auth. The tenant is in the claim `org`, so that each test can have its own.
        self.settings = {"oidc_issuer": self.issuer, "oidc_client_id": CLIENT_ID, "oidc_tenant_claim": "org"}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.http.close()
        self._server.shutdown()

    def add_user(self, subject, **claims):
        self._storage.store_user(oidc_provider_mock.User(sub=subject, claims=claims))

    def token(self, subject, audience=CLIENT_ID, **claims):
        """An ID token, by the authorization code flow."""
        self.add_user(subject, **claims)
        back = {"redirect_uri": "http://127.0.0.1/callback"}
        asked = {"client_id": audience, "response_type": "code", "scope": "openid", **back}
        approved = self.http.post("/oauth2/authorize", params=asked, data={"sub": subject})
        (code,) = parse_qs(urlsplit(approved.headers["location"]).query)["code"]
        grant = {
            "grant_type": "authorization_code",
            "code": code,
            "client_id": audience,
            "client_secret": "any",
        }
        return self.http.post("/oauth2/token", data=grant | back).raise_for_status().json()["id_token"]

    def signed(self, *, key=None, algorithm="RS256", header=None, **claims):
        """Any claims at all, under the provider's key unless another is given. None leaves a claim out."""
        claims = {"iss": self.issuer, "aud": CLIENT_ID, "exp": int(time.time()) + 600} | claims
        key = self._storage.jwk.get_private_key() if key is None else key
        return jwt.encode(
            {name: value for name, value in claims.items() if value is not None},
            None if algorithm == "none" else jwt.Key.load(key, algorithm),
            algorithm,
            {"kid": self._storage.jwk.as_dict()["kid"]} | (header or {}),
        )

    def roll_over(self):
        """Withdraws the signing key and publishes a new one."""
        self._storage.jwk = type(self._storage.jwk).generate_key(is_private=True)

    def _before(self):
        self.key_fetches += flask.request.path == "/jwks"
        return ("down", 503) if self.is_down else None

    def _after(self, response):
        """Adds what MCP clients need: PKCE in the metadata, and a JWT access token for the `resource`."""
        body = response.get_json(silent=True)
        if body and flask.request.path.startswith("/.well-known/"):
            response.data = flask.json.dumps(body | {"code_challenge_methods_supported": ["S256"]})
        elif body and "access_token" in body and (resource := flask.request.form.get("resource")):
            user = self._storage.get_user(self._storage.get_access_token(body["access_token"]).user_id)
            access_token = self.signed(sub=user.sub, aud=resource, **user.claims)
            response.data = flask.json.dumps(body | {"access_token": access_token})
        return response
