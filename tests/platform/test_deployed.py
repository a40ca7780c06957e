"""The stack as the manifests start it: TLS everywhere, and two retrieval replicas behind one name."""

import os
import signal
import socket
import ssl
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.request import urlopen

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from neverwho.common.channels import open_channel
from neverwho.local import postgres
from neverwho.local.processes import any_port
from neverwho.operations import certificates
from neverwho.operations.secrets_folder import NAMES, SecretsFolder
from neverwho.sdk import Client, Endpoints, throwaway_tenant
from neverwho.sdk.endpoints import VARIABLES
from neverwho.v1.auth_pb2 import LoginRequest
from neverwho.v1.auth_pb2_grpc import AuthServiceStub
from tests.conftest import Command
from tests.platform.cluster import Cluster, overlay
from tests.platform.node import Node
from tests.platform.shop import Shop
from tests.platform.traffic import Traffic, eventually, reason_of

# Minutes in the manifests. Every test here runs across many reconnections.
CONNECTION_SECONDS = 2
QUICKER = ("NEVERWHO_RELOAD_SECONDS=0.2", f"NEVERWHO_CONNECTION_SECONDS={CONNECTION_SECONDS}")


@dataclass
class Deployed:
    cluster: Cluster
    node: Node
    folder: SecretsFolder

    @property
    def addresses(self):
        return {
            service: self.node.resolvable(f"{name}.neverwho.svc:50051") for service, name in NAMES.items()
        }

    @contextmanager
    def shop(self):
        with (
            Client(Endpoints(**self.addresses, ca_file=self.folder.path / "ca.crt")) as client,
            throwaway_tenant(client, self.folder.state.secrets.verifier_credential) as tenant,
        ):
            yield Shop(tenant)

    def deliver(self):
        self.cluster.kubectl("replace", "-f", "-", stdin=self.folder.manifest(with_certificates=True))
        self.node.deliver_secrets()


def start_database_with_tls(folder, stack):
    """Returns the owner's URL and the authority's file."""
    port, data, authority = any_port(), folder / "postgres", certificates.new_authority()
    server = postgres.start(data, port, "owner-password", folder / "postgres.log")
    stack.callback(postgres.stop, server)
    issued = certificates.issue(authority, "postgres", ["127.0.0.1"], as_client=False)
    for name, content in {
        "server.crt": issued.certificate,
        "server.key": issued.key,
        "postgresql.auto.conf": b"ssl = on\n",
        "pg_hba.conf": b"hostssl all all 127.0.0.1/32 scram-sha-256\n",
    }.items():
        (data / name).write_bytes(content)
        (data / name).chmod(0o600)
        os.chown(data / name, data.stat().st_uid, -1)
    server.send(signal.SIGHUP)
    (folder / "database-ca.crt").write_bytes(authority.certificate)
    return postgres.owner_url(port, "owner-password"), folder / "database-ca.crt"


@pytest.fixture(scope="module")
def deployed(cluster, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("deployed")
    with ExitStack() as stack:
        url, database_ca = start_database_with_tls(scratch, stack)
        command, folder = Command(NEVERWHO_DATABASE_URL=url), scratch / "secrets"
        assert command.run("secrets", "create", folder, "--database-ca", database_ca).returncode == 0
        cluster.kubectl("apply", "-k", overlay(scratch, ["outside-database", "metrics", "mcp"], QUICKER))
        cluster.kubectl("create", "-f", "-", stdin=command.run("secrets", "manifest", folder).stdout)
        node = Node(cluster, scratch)
        stack.callback(node.close)
        job = node.start("migrate")
        eventually(lambda: not job.process.is_running())
        assert "up to date" in job.log.read_text()
        for pod in [node.start(name) for name in ("retrieval", *NAMES.values())]:
            pod.wait_ready()
        yield Deployed(cluster, node, SecretsFolder(folder))


@pytest.fixture
def shop(deployed):
    with deployed.shop() as opened:
        yield opened


def samples(pod, name):
    with urlopen(f"http://{pod.ip}:{pod.port('metrics')}/metrics") as page:
        families = text_string_to_metric_families(page.read().decode())
        return [sample for family in families for sample in family.samples if sample.name == name]


def calls(pod, rpc):
    counts = samples(pod, "neverwho_call_seconds_count")
    return sum(sample.value for sample in counts if sample.labels == {"rpc": rpc, "outcome": "ok"})


def test_the_contract_kit_passes(deployed):
    command = Command(
        **{VARIABLES[service]: address for service, address in deployed.addresses.items()},
        NEVERWHO_CA_FILE=str(deployed.folder.path / "ca.crt"),
        NEVERWHO_VERIFIER_CREDENTIAL=deployed.folder.state.secrets.verifier_credential,
    )
    done = command.run("verify")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [calls(pod, "Search") > 0 for pod in deployed.node.behind("retrieval")] == [True, True]


def answers(channel):
    with channel:
        try:
            return bool(
                health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=30)
            )
        except grpc.RpcError:
            return False


@pytest.mark.parametrize("name", ["auth", "retrieval", "orders"])
def test_only_the_gateways_certificate_opens_the_peer_port(deployed, name, tmp_path):
    def opens(port, holder=None):
        files = (holder / "tls.crt", holder / "tls.key") if holder else ()
        return answers(open_channel(deployed.node.resolvable(f"{name}:{port}"), ours / "ca.crt", *files))

    ours = deployed.folder.path
    SecretsFolder(tmp_path).create("", b"", "neverwho", ())
    assert opens(50051)
    assert opens(50052, ours / "gateway-tls")
    assert not opens(50052)
    assert not opens(50052, ours / "orders-tls")
    assert not opens(50052, tmp_path / "gateway-tls")
    assert not answers(grpc.insecure_channel(f"{deployed.node.behind(name)[0].ip}:50051"))


def test_the_health_port_serves_nothing_else(deployed):
    (pod,) = deployed.node.behind("auth")
    with open_channel(f"{pod.ip}:{pod.port('health')}") as channel, pytest.raises(grpc.RpcError) as refused:
        AuthServiceStub(channel).Login(LoginRequest(user="kim", password="a long password"))
    assert refused.value.code() == grpc.StatusCode.UNIMPLEMENTED


def test_keys_rotate_under_load_with_no_failed_call(deployed, shop):
    def rotate(*step):
        assert Command().run("secrets", *step, deployed.folder.path).returncode == 0
        deployed.deliver()
        for service in Command().json("secrets", "show", deployed.folder.path)["services"]:
            wanted = {key_id: place for place, key_id in enumerate(service["key_ids"])}
            for pod in deployed.node.behind(service["name"]):
                eventually(lambda pod=pod, wanted=wanted: positions(pod) == wanted)

    def positions(pod):
        return {sample.labels["key_id"]: sample.value for sample in samples(pod, "neverwho_key_position")}

    # Signed in under the old key, with no way to sign in again.
    old = shop.me = shop.tenant.client.resume(shop.me.token())
    with Traffic(shop.ask, shop.search, shop.sign_in_and_read) as before:
        for step in ("add-key", "promote-key"):
            rotate(step)
            before.advance(10)
    # Eight hours on, everybody has signed in again.
    shop.me = shop.tenant.customer("C001")
    with Traffic(shop.ask, shop.search, shop.sign_in_and_read) as after:
        rotate("retire-key", "--now")
        after.advance(10)
    print(
        f"\nkey rotation: {sum(before.served + after.served)} served, {before.refused + after.refused} failed"
    )
    assert not before.refused + after.refused
    assert reason_of(lambda: old.search("refund")) == "UNAUTHENTICATED"
    assert reason_of(lambda: old.ask("Show my orders")) == "UNAUTHENTICATED"


def served_certificate(pod, name, port):
    context = ssl.create_default_context(cafile=pod.root / "tls" / "ca.crt")
    context.set_alpn_protocols(["h2", "http/1.1"])
    with context.wrap_socket(socket.create_connection((pod.ip, port)), server_hostname=name) as connection:
        return ssl.DER_cert_to_PEM_cert(connection.getpeercert(binary_form=True))


def test_certificates_and_their_authority_rotate_under_load_with_no_failed_call(deployed):
    folder, new = deployed.folder, certificates.new_authority()
    old = (folder.path / "ca.crt").read_bytes()

    def renew(key, *trusted):
        (folder.path / "ca.key").write_bytes(key)
        (folder.path / "ca.crt").write_bytes(b"".join(trusted))
        folder.renew_certificates()
        deployed.deliver()

    renew((folder.path / "ca.key").read_bytes(), old, new.certificate)
    time.sleep(1.5 * CONNECTION_SECONDS)
    with deployed.shop() as shop, Traffic(shop.ask, shop.search, shop.sign_in_and_read) as traffic:
        for trusted in ([new.certificate, old], [new.certificate]):
            traffic.advance(10)
            renew(new.key, *trusted)
            # In a cluster this wait is five minutes.
            time.sleep(1.5 * CONNECTION_SECONDS)
        traffic.advance(10)
    print(f"\ncertificate rotation: {sum(traffic.served)} served, {traffic.refused} failed")
    assert not traffic.refused
    for name, port in [*((name, 50051) for name in NAMES.values()), ("gateway", 8443)]:
        for pod in deployed.node.behind(name):
            assert (
                served_certificate(pod, name, port) == (folder.path / f"{name}-tls" / "tls.crt").read_text()
            )


def wait_for_a_call(pod, rpc):
    before = calls(pod, rpc)
    eventually(lambda: calls(pod, rpc) > before)


def test_a_rolling_update_fails_no_read(deployed, shop):
    node = deployed.node
    old = {name: node.behind(name)[0] for name in NAMES.values()}
    # An old pod goes once every caller has found the new one, which `minReadySeconds` allows for.
    found_by = {
        "gateway": ["Ask"],
        "orders": ["ListOrders", "GetOrder"],
        "retrieval": ["Search"],
        "auth": ["Exchange", "Issue"],
    }
    with Traffic(shop.ask, shop.search, shop.sign_in_and_read, pause=0.002) as traffic:
        new = {name: node.start(name) for name in old}
        for pod in new.values():
            pod.wait_ready()
        for name, rpcs in found_by.items():
            for rpc in rpcs:
                wait_for_a_call(new[name], rpc)
            node.delete(old[name])
            traffic.advance()
    print(f"\nrolling update: {sum(traffic.served)} served, {traffic.refused} failed")
    assert not traffic.refused
