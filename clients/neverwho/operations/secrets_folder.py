"""A deployed stack's secrets, as one folder. Each process mounts its own subfolders and sees no other."""

import secrets
import shlex
import shutil
import tempfile
import time
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from neverwho.common.database import database_name
from neverwho.common.errors import SetupError
from neverwho.common.limits import LIMITS
from neverwho.common.principal import Audience
from neverwho.local.environment import without_user
from neverwho.operations import certificates
from neverwho.operations.stack_secrets import StackSecrets
from neverwho.sdk.home import Home

# Each service's name as a host, a Secret and a subfolder.
NAMES: dict[Audience, str] = {
    "auth": "auth",
    "retrieval": "retrieval",
    "orders": "orders",
    "llm_gateway": "gateway",
}
_MOUNTED_CA = "/etc/neverwho/secrets/database-ca.crt"
_SYSTEM_CA = "/etc/ssl/certs/ca-certificates.crt"


@dataclass(frozen=True, repr=False)
class _State:
    secrets: StackSecrets
    owner_url: str
    namespace: str
    hosts: Sequence[str] = field(default_factory=list)
    # When the newer of two keys began to sign. Zero while it only verifies.
    promoted_at: float = 0


def _verified(url: str, has_ca: bool) -> str:
    """The driver's default would accept any server's certificate, or none."""
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("postgres", "postgresql") and parts.username and parts.hostname
    except ValueError:
        is_whole = False
    if not is_whole:
        raise SetupError("the database URL is malformed: give postgresql://OWNER:PASSWORD@HOST:PORT/DATABASE")
    database_name(url)
    given = parse_qs(parts.query)
    defaults = {"sslmode": "verify-full", "sslrootcert": _MOUNTED_CA if has_ca else _SYSTEM_CA}
    if not has_ca and not given.get("sslmode", ["verify-full"])[0].startswith("verify"):
        return url
    added = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    return parts._replace(query="&".join(filter(None, [parts.query, *added]))).geturl()


@dataclass(frozen=True)
class SecretsFolder:
    path: Path

    def create(self, database_url: str, database_ca: bytes, namespace: str, hosts: Sequence[str]) -> None:
        """Without a URL, the database is the one in the Compose file."""
        if self.path.exists() and any(self.path.iterdir()):
            raise SetupError(
                f"{self.path} is not empty, and secrets are never overwritten: name a new folder"
            )
        made = StackSecrets()
        own_url = f"postgresql://neverwho_owner:{made.owner_password}@postgres:5432/neverwho"
        owner_url = _verified(database_url, bool(database_ca)) if database_url else own_url
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = SecretsFolder(Path(tempfile.mkdtemp(dir=self.path.parent)))
        try:
            authority = certificates.new_authority()
            draft._write("", {".gitignore": "*\n", "ca.crt": authority.certificate, "ca.key": authority.key})
            draft._save(_State(made, owner_url, namespace))
            draft.renew_certificates(hosts)
            if not database_url:
                passwords = {"owner-password": made.owner_password, "admin-password": secrets.token_hex(32)}
                draft._write("postgres", passwords)
            for name in (*made.database_secrets, "migrate") if database_ca else ():
                draft._write(name, {"database-ca.crt": database_ca})
            draft.path.replace(self.path)
        finally:
            shutil.rmtree(draft.path, ignore_errors=True)

    @property
    def state(self) -> _State:
        if not (kept := Home(self.path).read("state")):
            raise SetupError(
                f"{self.path} holds no secrets: name the folder that `neverwho secrets create` made"
            )
        return _State(StackSecrets(**kept.pop("secrets")), **kept)

    def _write(self, subfolder: str, files: Mapping[str, str | bytes]) -> None:
        """The top folder keeps other users out. Below it, a container's user must be able to read."""
        folder = self.path / subfolder
        if subfolder:
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)
        for name, content in files.items():
            draft = self.path / "draft"
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.chmod(0o644 if subfolder else 0o600)
            draft.replace(folder / name)

    def _save(self, state: _State) -> None:
        Home(self.path).write("state", asdict(state))
        for service, name in NAMES.items():
            share = state.secrets.environment(service)
            self._write(name, share and share | {"NEVERWHO_DATABASE_URL": without_user(state.owner_url)})
        of_roles = state.secrets.database_secrets
        self._write(
            "migrate",
            {f"NEVERWHO_{name.upper()}_DATABASE_SECRET": secret for name, secret in of_roles.items()}
            | {"NEVERWHO_DATABASE_URL": state.owner_url},
        )
        credentials = {
            "OPERATOR": state.secrets.operator_credential,
            "VERIFIER": state.secrets.verifier_credential,
        }
        lines = [
            f"export NEVERWHO_{role}_CREDENTIAL={shlex.quote(value)}\n" for role, value in credentials.items()
        ]
        self._write("", {"credentials.env": "".join(lines)})

    def renew_certificates(self, hosts: Sequence[str] = ()) -> None:
        """`hosts`, if given, replace the names by which clients outside reach the services."""
        state = replace(self.state, hosts=hosts or self.state.hosts)
        trusted = (self.path / "ca.crt").read_bytes()
        authority = certificates.Issued(trusted, (self.path / "ca.key").read_bytes())
        for name in NAMES.values():
            inside = [
                name,
                *(f"{name}.{state.namespace}{tail}" for tail in ("", ".svc", ".svc.cluster.local")),
            ]
            names = [*inside, "localhost", "127.0.0.1", *state.hosts]
            issued = certificates.issue(authority, name, names, as_client=name == "gateway")
            self._write(
                f"{name}-tls", {"ca.crt": trusted, "tls.crt": issued.certificate, "tls.key": issued.key}
            )
        self._save(state)

    def renew_credentials(self) -> None:
        state, new = self.state, StackSecrets()
        renewed = replace(
            state.secrets,
            operator_credential=new.operator_credential,
            verifier_credential=new.verifier_credential,
        )
        self._save(replace(state, secrets=renewed))

    def _save_keys(self, keys: Sequence[str], promoted_at: float = 0) -> None:
        state = self.state
        ring = replace(state.secrets, root_keys=",".join(keys))
        self._save(replace(state, secrets=ring, promoted_at=promoted_at))

    def _keys_before(self, step: str) -> list[str]:
        state = self.state
        keys = state.secrets.root_keys.split(",")
        due = "add-key" if len(keys) == 1 else "retire-key" if state.promoted_at else "promote-key"
        if step != due:
            raise SetupError(f"{step} is out of turn: the next step is `neverwho secrets {due}`")
        return keys

    def add_key(self) -> None:
        self._save_keys([*self._keys_before("add-key"), StackSecrets().root_keys])

    def promote_key(self) -> None:
        self._save_keys(self._keys_before("promote-key")[::-1], time.time())

    def retire_key(self, *, at_once: bool) -> None:
        keys = self._keys_before("retire-key")
        hours = (self.state.promoted_at + LIMITS.login_token_seconds - time.time()) / 3600
        if hours > 0 and not at_once:
            raise SetupError(
                f"sign-ins under the old key last {hours:.1f} more hours: wait, or end them with --now"
            )
        self._save_keys(keys[:1])

    def manifest(self, *, with_certificates: bool) -> dict[str, object]:
        """The subfolders as Kubernetes Secrets, with any file that was added to them."""
        namespace = self.state.namespace
        kinds = dict.fromkeys((*NAMES.values(), "migrate"), "Opaque")
        if with_certificates:
            kinds |= {f"{name}-tls": "kubernetes.io/tls" for name in NAMES.values()}
        items = [
            {
                "apiVersion": "v1",
                "kind": "Secret",
                "metadata": {"name": name, "namespace": namespace},
                "type": kind,
                "data": {
                    file.name: b64encode(file.read_bytes()).decode()
                    for file in sorted((self.path / name).iterdir())
                },
            }
            for name, kind in kinds.items()
        ]
        return {"apiVersion": "v1", "kind": "List", "items": items}
