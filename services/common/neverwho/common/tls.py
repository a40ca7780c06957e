"""A service's certificate, from a folder laid out as a Kubernetes TLS Secret. It may change."""

import ssl
from dataclasses import dataclass, field
from pathlib import Path

import grpc

from neverwho.common.errors import SetupError
from neverwho.common.mounted import Mounted


@dataclass(frozen=True)
class Identity:
    chain: bytes
    key: bytes = field(repr=False)
    # The authorities whose certificates it accepts from the other side.
    trusted: bytes
    https: ssl.SSLContext

    def channel_credentials(self) -> grpc.ChannelCredentials:
        return grpc.ssl_channel_credentials(self.trusted, self.key, self.chain)


def mounted_identity(folder: Path, trusted_file: Path | None = None) -> Mounted[Identity]:
    files = (folder / "tls.crt", folder / "tls.key", trusted_file or folder / "ca.crt")

    def parse(chain: bytes, key: bytes, trusted: bytes) -> Identity:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(files[0], files[1], password="")
            context.load_verify_locations(files[2])
            is_whole = [chain, key, trusted] == [file.read_bytes() for file in files]
        except OSError:
            is_whole = False
        if not is_whole:
            raise SetupError(
                f"{files[0]}, its key and {files[2].name} are damaged, weak or do not match: "
                "issue them again, in PEM and without a password"
            )
        return Identity(chain, key, trusted, context)

    return Mounted(files, parse)


def server_credentials(identity: Mounted[Identity], *, mutual: bool) -> grpc.ServerCredentials:
    """Each new connection gets the certificate that is mounted at that moment."""
    served = identity.current()

    def configuration() -> grpc.ServerCertificateConfiguration:
        return grpc.ssl_server_certificate_configuration([(served.key, served.chain)], served.trusted)

    def renewed() -> grpc.ServerCertificateConfiguration | None:
        nonlocal served
        before, served = served, identity.current()
        return None if served is before else configuration()

    return grpc.dynamic_ssl_server_credentials(configuration(), renewed, mutual)  # type: ignore[arg-type]


def https_context(identity: Mounted[Identity]) -> ssl.SSLContext:
    """The same for an HTTP listener. OpenSSL calls back at every handshake, with or without a name."""

    def renew(connection: ssl.SSLSocket | ssl.SSLObject, name: str | None, first: object) -> None:
        connection.context = identity.current().https

    context = identity.current().https
    context.sni_callback = renew
    return context
