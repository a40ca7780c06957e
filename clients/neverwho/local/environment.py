"""What a local service inherits from the shell: named variables, and no other service's secrets."""

import os
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl, urlencode, urlsplit

from neverwho.common.principal import Audience

_EVERY_SERVICE = (
    *("PATH", "HOME", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_*", "PYTHON*", "LD_LIBRARY_PATH"),
    *("SSL_CERT_*", "*_CA_BUNDLE", "GRPC_*", "OTEL_*", "*_PROXY", "*_proxy", "NEVERWHO_*"),
)
_ONE_SERVICE: dict[Audience, tuple[str, ...]] = {
    "retrieval": ("HF_*", "NUMBA_*", "OMP_*", "OPENBLAS_*"),
    "llm_gateway": ("NEVERWHO_MODEL*",),
}
# The stack sets these itself, or they belong to clients.
_WITHHELD = (
    *(
        "NEVERWHO_HOME",
        "NEVERWHO_KEYS*",
        "NEVERWHO_*DATABASE_URL",
        "NEVERWHO_*SECRET",
        "NEVERWHO_*CREDENTIAL",
    ),
    *("NEVERWHO_TOKEN", "NEVERWHO_PASSWORD", "NEVERWHO_MODEL*", "NEVERWHO_*_ADDRESS", "NEVERWHO_CA_FILE"),
    *("NEVERWHO_TLS_*", "NEVERWHO_LISTEN", "NEVERWHO_*_HASHES", "NEVERWHO_SECRETS_FOLDER"),
    *("NEVERWHO_PEER_LISTEN", "NEVERWHO_HEALTH_LISTEN", "NEVERWHO_METRICS_LISTEN"),
)


def inherited(service: Audience) -> dict[str, str]:
    def among(name: str, patterns: tuple[str, ...]) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in patterns)

    return {
        name: value
        for name, value in os.environ.items()
        if among(name, _ONE_SERVICE.get(service, ()))
        or (among(name, _EVERY_SERVICE) and not among(name, _WITHHELD))
    }


def without_user(url: str) -> str:
    parts = urlsplit(url)
    query = urlencode(
        [pair for pair in parse_qsl(parts.query) if pair[0] not in ("user", "password")], safe="/"
    )
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}" + (f"?{query}" if query else "")
