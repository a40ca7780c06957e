"""The manifests, as a real API server takes them."""

import json
import subprocess
from ipaddress import ip_address, ip_network
from itertools import permutations
from typing import NamedTuple

import pytest
import yaml

from neverwho.operations.secrets_folder import SecretsFolder
from tests.platform.cluster import DEPLOY, overlay, pod_of, program

STORES = ("auth", "retrieval", "orders")
SERVICES = (*STORES, "gateway")
PORTS = (53, 443, 4317, 5432, 8000, 8443, 9464, 11434, 50051, 50052, 50053)
COMPONENTS = sorted(path.name for path in (DEPLOY / "kubernetes" / "components").iterdir())


def rendered(folder):
    done = subprocess.run([program("kubectl"), "kustomize", folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return list(yaml.safe_load_all(done.stdout))


def of_kind(resources, *kinds):
    return [resource for resource in resources if resource["kind"] in kinds]


def as_list(items):
    return {"apiVersion": "v1", "kind": "List", "items": items}


@pytest.fixture(scope="module")
def everything(cluster, tmp_path_factory):
    """The base with every component. The operators' own kinds are left out: this server lacks them."""
    components = [name for name in COMPONENTS if name != "outside-database"]
    resources = rendered(overlay(tmp_path_factory.mktemp("overlay"), components))
    native = [item for item in resources if item["kind"] not in ("Cluster", "Issuer", "Certificate")]
    cluster.kubectl("apply", "--server-side", "--validate=strict", "-f", "-", stdin=as_list(native))
    return resources


def test_every_pod_is_admitted_under_restricted_and_a_looser_one_is_not(cluster, everything):
    pods = [pod_of(workload) for workload in cluster.get("deployments,jobs").values()]
    cluster.kubectl("create", "-f", "-", stdin=as_list(pods))
    admitted = cluster.get("pods")
    assert set(admitted) >= {*SERVICES, "migrate"}
    for name, pod in admitted.items():
        assert pod["spec"]["serviceAccountName"] == name
        assert not any("projected" in volume for volume in pod["spec"].get("volumes", ()))
        assert pod["status"]["qosClass"] != "BestEffort"
    pods[0]["metadata"]["name"] = "looser"
    pods[0]["spec"]["containers"][0]["securityContext"]["allowPrivilegeEscalation"] = True
    assert 'violates PodSecurity "restricted' in cluster.run("create", "-f", "-", stdin=pods[0]).stderr


def test_each_pod_is_given_its_own_secrets_only(everything):
    def named(value):
        if isinstance(value, list):
            return {name for item in value for name in named(item)}
        if not isinstance(value, dict):
            return set()
        here = {value[key]["name"] for key in ("secretRef", "secretKeyRef") if key in value}
        return here | {value.get("secretName")} - {None} | named(list(value.values()))

    given = {item["metadata"]["name"]: named(item) for item in of_kind(everything, "Deployment", "Job")}
    assert {name: names for name, names in given.items() if names} == {
        **{name: {name, f"{name}-tls", "database-ca"} for name in STORES},
        "gateway": {"gateway", "gateway-tls"},
        "console": {"console-tls"},
        "migrate": {"migrate", "database-ca", "database-app"},
    }


def test_each_service_is_headless_scaled_and_kept_through_a_node_drain(everything):
    by_name = {(item["kind"], item["metadata"]["name"]): item.get("spec") for item in everything}
    for name in SERVICES:
        labels = by_name["Deployment", name]["template"]["metadata"]["labels"].items()
        assert by_name["Service", name]["clusterIP"] == "None"
        assert by_name["Service", name]["selector"].items() <= labels
        assert by_name["PodDisruptionBudget", name]["selector"]["matchLabels"].items() <= labels
        assert by_name["HorizontalPodAutoscaler", name]["scaleTargetRef"]["name"] == name


def test_the_example_renders_into_one_namespace():
    resources = rendered(DEPLOY / "kubernetes" / "example")
    assert {item["metadata"].get("namespace") for item in resources if item["kind"] != "Namespace"} == {
        "neverwho"
    }


class End(NamedTuple):
    """One end of a connection. Without a namespace it is outside the cluster."""

    namespace: dict | None
    labels: dict
    ip: str = "10.1.0.1"


def in_namespace(name, *marks):
    return {"kubernetes.io/metadata.name": name} | dict.fromkeys(marks, "true")


OURS = in_namespace("neverwho")
OTHERS = {
    "client": End(in_namespace("shop", "neverwho/client"), {}),
    "client here": End(OURS, {"neverwho/client": "true"}),
    "stranger here": End(OURS, {}),
    "impostor": End(in_namespace("other"), {"app.kubernetes.io/name": "gateway", "neverwho/client": "true"}),
    "dns": End(in_namespace("kube-system"), {"k8s-app": "kube-dns"}),
    "monitoring": End(in_namespace("monitoring", "neverwho/monitoring"), {}),
    "model": End(in_namespace("models", "neverwho/model-server"), {"neverwho/model-server": "true"}),
    "cluster database": End(OURS, {"cnpg.io/cluster": "database"}),
    "outside database": End(None, {}, "192.0.2.1"),
    "internet": End(None, {}, "203.0.113.7"),
    "link-local": End(None, {}, "169.254.0.9"),
}


def selects(selector, labels):
    expressions = selector.get("matchExpressions", ())
    assert all(expression["operator"] == "In" for expression in expressions)
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(expression["key"]) in expression["values"] for expression in expressions
    )


def is_peer(peer, end):
    if block := peer.get("ipBlock"):
        inside = [
            ip_address(end.ip) in ip_network(cidr) for cidr in (block["cidr"], *block.get("except", ()))
        ]
        return inside[0] and not any(inside[1:])
    namespaces = peer.get("namespaceSelector", {"matchLabels": OURS})
    return (
        bool(end.namespace)
        and selects(namespaces, end.namespace)
        and selects(peer.get("podSelector", {}), end.labels)
    )


def lets(policies, direction, end, other, port):
    """Kubernetes' rule: a pod that any policy selects allows what some rule of those policies allows."""
    binding = [
        policy["spec"]
        for policy in policies
        if end.namespace == OURS
        and direction.title() in policy["spec"]["policyTypes"]
        and selects(policy["spec"]["podSelector"], end.labels)
    ]
    return not binding or any(
        (not (peers := rule.get("to") or rule.get("from")) or any(is_peer(peer, other) for peer in peers))
        and (not rule.get("ports") or port in [entry["port"] for entry in rule["ports"]])
        for spec in binding
        for rule in spec.get(direction, ())
    )


def connections(resources):
    """All that may be opened to or from the four services and the migration job."""
    policies = of_kind(resources, "NetworkPolicy")
    ours = {
        item["metadata"]["name"]: End(OURS, item["spec"]["template"]["metadata"]["labels"])
        for item in of_kind(resources, "Deployment", "Job")
        if item["metadata"]["name"] in (*SERVICES, "migrate")
    }
    ends = ours | OTHERS
    return {
        (source, target, port)
        for source, target in permutations(ends, 2)
        for port in PORTS
        if (source in ours or target in ours)
        and lets(policies, "egress", ends[source], ends[target], port)
        and lets(policies, "ingress", ends[target], ends[source], port)
    }


BASE = (
    {(name, "dns", 53) for name in (*SERVICES, "migrate")}
    | {(client, name, 50051) for name in SERVICES for client in ("client", "client here")}
    | {("gateway", name, 50052) for name in STORES}
)
ADDED = {
    "cloudnative-pg": {(name, "cluster database", 5432) for name in (*STORES, "migrate")},
    "outside-database": {(name, "outside database", 5432) for name in (*STORES, "migrate")},
    "oidc": {("auth", target, 443) for target in ("internet", "outside database")},
    "hosted-model": {("gateway", target, 443) for target in ("internet", "outside database")},
    "model-server": {("gateway", "model", 8000), ("gateway", "model", 11434)},
    "metrics": {("monitoring", name, 9464) for name in SERVICES},
    "traces": {(name, "monitoring", 4317) for name in SERVICES},
    "mcp": {("client", "gateway", 8443)},
}


@pytest.mark.parametrize("component", [None, *COMPONENTS])
def test_the_policies_admit_these_connections_and_no_others(component, tmp_path):
    resources = rendered(overlay(tmp_path, [component] if component else []))
    assert connections(resources) == BASE | ADDED.get(component, set())


def test_compose_keeps_the_gateway_from_the_database_and_each_secret_to_its_service(tmp_path):
    command = [
        program("docker-compose"),
        "--file",
        DEPLOY / "compose" / "compose.yaml",
        "config",
        "--format=json",
    ]
    services = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["services"]
    SecretsFolder(tmp_path).create("", b"", "neverwho", ())
    assert set(services["gateway"]["networks"]).isdisjoint(services["postgres"]["networks"])
    assert "ports" not in services["postgres"]
    for name in (*SERVICES, "migrate", "postgres"):
        sources = [volume["source"].partition("/compose/secrets/")[2] for volume in services[name]["volumes"]]
        assert set(sources) - {""} == ({name, f"{name}-tls"} if name in SERVICES else {name})
        assert all((tmp_path / source).is_dir() for source in sources)
        assert all(port["host_ip"] == "127.0.0.1" for port in services[name].get("ports", ()))
