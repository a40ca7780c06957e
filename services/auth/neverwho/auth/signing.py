"""Signs tokens, each audience with its own key."""

import jwt
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from neverwho.common.keys import KeyRing, key_id
from neverwho.common.principal import Audience, Principal
from neverwho.common.tokens import ALGORITHM, ISSUER


def derive(root: KeyRing, audience: Audience) -> KeyRing:
    """The ring that one audience holds. It reveals neither the root nor another audience's keys."""
    purpose = f"neverwho token key for {audience}".encode()
    return KeyRing(tuple(HKDF(SHA256(), 32, None, purpose).derive(key) for key in root.keys))


def sign(principal: Principal, ring: KeyRing) -> str:
    claims = {
        "iss": ISSUER,
        "aud": principal.audience,
        "exp": principal.expires_at,
        "ends": principal.session_ends_at,
        "tenant": principal.tenant,
        "sub": principal.subject,
        "kind": principal.kind,
        "groups": sorted(principal.groups),
        "clearance": principal.clearance,
        "scopes": sorted(principal.scopes),
        "zone": principal.time_zone,
        "via": principal.via,
        "credential": principal.credential,
        "generation": principal.generation,
    }
    key = ring.keys[0]
    return jwt.encode(claims, jwt.Key.from_secret(key, ALGORITHM), ALGORITHM, {"kid": key_id(key)})
