"""`neverwho secrets`."""

from base64 import b64decode

import pytest

from neverwho.common.errors import SetupError
from neverwho.operations.secrets_folder import SecretsFolder
from tests.conftest import Command

OUTSIDE = "postgresql://owner:hunter2@db.example.com/neverwho"


def made(path, url="", database_ca=b"", hosts=()):
    folder = SecretsFolder(path / "secrets")
    folder.create(url, database_ca, "neverwho", hosts)
    return folder


def contents(folder):
    return {
        item["metadata"]["name"]: {name: b64decode(data).decode() for name, data in item["data"].items()}
        for item in folder.manifest(with_certificates=True)["items"]
    }


def test_each_secret_holds_its_own_share_only(tmp_path):
    folder = made(tmp_path, OUTSIDE)
    ours, shares = folder.state.secrets, contents(folder)

    def holders(text):
        return {name for name, files in shares.items() if any(text in content for content in files.values())}

    assert shares["gateway"] == {}
    assert holders(ours.root_keys) == {"auth"}
    assert holders("hunter2") == {"migrate"}
    for name, secret in ours.database_secrets.items():
        assert holders(secret) == {name, "migrate"}
        assert holders(shares[name]["NEVERWHO_KEYS"]) == {name}
    for nobodys in (ours.operator_credential, ours.verifier_credential, (folder.path / "ca.key").read_text()):
        assert not holders(nobodys)
    assert folder.path.stat().st_mode & 0o077 == 0


def test_secrets_are_never_overwritten(tmp_path):
    folder = made(tmp_path)
    before = contents(folder)
    assert "never overwritten" in Command().error("secrets", "create", folder.path)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("url", "host"),
    [("db.example.com", "a"), ("postgresql://db/neverwho", "a"), ("postgresql://o:p@db", "a"), ("", "a:443")],
)
def test_bad_input_leaves_nothing_behind(tmp_path, url, host):
    with pytest.raises(SetupError):
        made(tmp_path, url, hosts=[host])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("query", "database_ca", "expected"),
    [
        ("", b"", "sslmode=verify-full&sslrootcert=/etc/ssl/certs/ca-certificates.crt"),
        ("", b"pem", "sslmode=verify-full&sslrootcert=/etc/neverwho/secrets/database-ca.crt"),
        ("?sslmode=disable", b"", "sslmode=disable"),
    ],
)
def test_an_outside_database_is_verified_unless_its_url_says_otherwise(
    tmp_path, query, database_ca, expected
):
    shares = contents(made(tmp_path, OUTSIDE + query, database_ca))
    assert shares["orders"]["NEVERWHO_DATABASE_URL"] == f"postgresql://db.example.com/neverwho?{expected}"


def test_rotation_goes_in_order_and_waits_for_old_sign_ins(tmp_path):
    def keys():
        return contents(folder)["orders"]["NEVERWHO_KEYS"].split(",")

    folder = made(tmp_path)
    (old,) = keys()
    with pytest.raises(SetupError, match="next step is `neverwho secrets add-key`"):
        folder.promote_key()
    folder.add_key()
    first, new = keys()
    assert first == old
    with pytest.raises(SetupError, match="next step is `neverwho secrets promote-key`"):
        folder.retire_key(at_once=True)
    folder.promote_key()
    assert keys() == [new, old]
    with pytest.raises(SetupError, match="more hours"):
        folder.retire_key(at_once=False)
    folder.retire_key(at_once=True)
    assert keys() == [new]


def test_renewing_credentials_changes_their_hashes_and_nothing_else(tmp_path):
    folder = made(tmp_path)
    before = contents(folder)
    folder.renew_credentials()
    changed = {
        name
        for share, files in contents(folder).items()
        for name in files
        if files[name] != before[share][name]
    }
    assert changed == {"NEVERWHO_OPERATOR_HASHES", "NEVERWHO_VERIFIER_HASHES"}
    assert folder.state.secrets.operator_credential in (folder.path / "credentials.env").read_text()
