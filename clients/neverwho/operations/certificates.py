"""A private certificate authority, for stacks that have no other."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from neverwho.common.errors import SetupError

_AUTHORITY_DAYS = 3650
_CERTIFICATE_DAYS = 365


@dataclass(frozen=True, repr=False)
class Issued:
    """A certificate and its key, in PEM."""

    certificate: bytes
    key: bytes


def expiry(certificate: bytes) -> datetime:
    return x509.load_pem_x509_certificate(certificate).not_valid_after_utc


def new_authority() -> Issued:
    extensions = [
        (x509.BasicConstraints(ca=True, path_length=0), True),
        (_usage(signs_certificates=True), True),
    ]
    return _sign("neverwho authority", _AUTHORITY_DAYS, extensions, None)


def issue(authority: Issued, name: str, hosts: Sequence[str], *, as_client: bool) -> Issued:
    """A server's certificate. Only with `as_client` does it also open a listener under mutual TLS."""
    purposes = [ExtendedKeyUsageOID.SERVER_AUTH] + [ExtendedKeyUsageOID.CLIENT_AUTH] * as_client
    extensions = [
        (x509.BasicConstraints(ca=False, path_length=None), True),
        (_usage(signs_certificates=False), True),
        (x509.ExtendedKeyUsage(purposes), False),
        (x509.SubjectAlternativeName(map(_host, hosts)), False),
    ]
    return _sign(name, _CERTIFICATE_DAYS, extensions, authority)


def _host(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        labels = host.removeprefix("*.").split(".")
        if host.isascii() and all(label.replace("-", "").isalnum() for label in labels):
            return x509.DNSName(host)
    raise SetupError(f"{host!r} is not a host: give a DNS name in ASCII or an IP address, without a port")


def _usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=signs_certificates,
        crl_sign=signs_certificates,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )


def _sign(
    name: str, days: int, extensions: Sequence[tuple[x509.ExtensionType, bool]], authority: Issued | None
) -> Issued:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    signer = serialization.load_pem_private_key(authority.key, None) if authority else key
    assert isinstance(signer, ec.EllipticCurvePrivateKey)
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
    draft = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(x509.load_pem_x509_certificate(authority.certificate).subject if authority else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        # Another host's clock may be behind.
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(days=days))
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False)
    )
    for extension, is_critical in extensions:
        draft = draft.add_extension(extension, is_critical)
    pem = serialization.Encoding.PEM
    return Issued(
        draft.sign(signer, hashes.SHA256()).public_bytes(pem),
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()),
    )
