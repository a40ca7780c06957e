"""Makes and rotates a deployed stack's secrets."""

from pathlib import Path
from typing import BinaryIO

import click

from neverwho.cli.output import json_option, print_json, print_table, say, show
from neverwho.common.keys import KeyRing, key_id
from neverwho.operations.certificates import expiry
from neverwho.operations.secrets_folder import NAMES, SecretsFolder

_DELIVER = (
    "Compose sees it by itself. On Kubernetes, adding --without-certificates if you use cert-manager:\n"
    "  neverwho secrets manifest FOLDER | kubectl replace -f -"
)

_folder = click.argument(
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    callback=lambda context, parameter, path: SecretsFolder(path.absolute()),
)
_hosts = click.option(
    "--host", "hosts", multiple=True, help="A name or address by which clients outside reach the services."
)


@click.group()
def secrets() -> None:
    """Make and rotate the secrets of a stack on Kubernetes or Compose. They live in one folder."""


@secrets.command()
@_folder
@click.option(
    "--database-url",
    envvar="NEVERWHO_DATABASE_URL",
    show_envvar=True,
    default="",
    help="An outside server's owner URL. Leave it out for Compose's database or CloudNativePG.",
)
@click.option(
    "--database-ca", type=click.File("rb"), help="That server's authority, unless it is a public one."
)
@click.option("--namespace", default="neverwho", show_default=True, help="The Kubernetes namespace.")
@_hosts
def create(
    folder: SecretsFolder,
    database_url: str,
    database_ca: BinaryIO | None,
    namespace: str,
    hosts: tuple[str, ...],
) -> None:
    """Make keys, credentials, a private authority and certificates, in a new folder."""
    folder.create(database_url, database_ca.read() if database_ca else b"", namespace, hosts)
    say(f"Made {folder.path}. Keep it as you would a root password: rotation needs it.")


@secrets.command()
@_folder
@click.option("--without-certificates", is_flag=True, help="Leave them to cert-manager.")
def manifest(folder: SecretsFolder, without_certificates: bool) -> None:
    """Print the Kubernetes Secrets, for `kubectl create -f -` or, after a rotation, `replace`."""
    print_json(folder.manifest(with_certificates=not without_certificates))


@secrets.command("show")
@_folder
@json_option
def show_public(folder: SecretsFolder) -> None:
    """Show each service's key ids, the signing one first, and when its certificate ends."""
    rows = []
    for service, name in NAMES.items():
        keys = folder.state.secrets.environment(service).get("NEVERWHO_KEYS")
        ends = expiry((folder.path / f"{name}-tls" / "tls.crt").read_bytes())
        rows.append(
            (name, [key_id(key) for key in KeyRing.parse(keys).keys] if keys else [], str(ends.date()))
        )
    show(
        {"services": [{"name": name, "key_ids": ids, "certificate_ends": ends} for name, ids, ends in rows]},
        lambda: print_table(
            ("service", "key ids", "certificate ends"),
            [(name, " ".join(ids), ends) for name, ids, ends in rows],
        ),
    )


@secrets.command()
@_folder
def add_key(folder: SecretsFolder) -> None:
    """Rotation, step 1: add a key that only verifies."""
    folder.add_key()
    say(f"Added a key. {_DELIVER}\nOnce every replica has it, run promote-key.")


@secrets.command()
@_folder
def promote_key(folder: SecretsFolder) -> None:
    """Step 2: sign with the new key."""
    folder.promote_key()
    say(f"The new key signs. {_DELIVER}\nAfter 8 hours, run retire-key.")


@secrets.command()
@_folder
@click.option("--now", is_flag=True, help="Do not wait for sign-ins under the old key to end.")
def retire_key(folder: SecretsFolder, now: bool) -> None:
    """Step 3: drop the old key."""
    folder.retire_key(at_once=now)
    say(f"Dropped the old key. {_DELIVER}")


@secrets.command()
@_folder
@_hosts
def renew_certificates(folder: SecretsFolder, hosts: tuple[str, ...]) -> None:
    """Issue the services' certificates again, for one year."""
    folder.renew_certificates(hosts)
    say(f"Renewed the certificates. {_DELIVER}")


@secrets.command()
@_folder
def renew_credentials(folder: SecretsFolder) -> None:
    """Replace the operator's and the verifier's credentials."""
    folder.renew_credentials()
    say(f"Wrote credentials.env. {_DELIVER}\nThen restart auth, which ends the old ones.")
