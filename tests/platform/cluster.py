"""A real Kubernetes API server on loopback, with no node."""

import json
import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from neverwho.local.processes import Process, any_port
from neverwho.operations import certificates

DEPLOY = Path(__file__).resolve().parents[2] / "deploy"


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH: see docs/deploying.md")


def overlay(folder, components, settings=()):
    """Writes what a platform team would: the base, some components, and settings for the four services."""
    source = Path(os.path.relpath(DEPLOY / "kubernetes", folder))
    kustomization = {
        "namespace": "neverwho",
        "resources": [str(source / "base")],
        "components": [str(source / "components" / name) for name in components],
        "configMapGenerator": [
            {"name": name, "behavior": "merge", "literals": list(settings)}
            for name in ("auth", "retrieval", "orders", "gateway")
        ],
    }
    (folder / "kustomization.yaml").write_text(json.dumps(kustomization))
    return folder


def pod_of(workload):
    template = workload["spec"]["template"]
    metadata = template["metadata"] | {"name": workload["metadata"]["name"]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


class Cluster:
    def __init__(self, folder):
        self._folder = folder

    def run(self, *arguments, stdin=None):
        options = [f"--kubeconfig={self._folder / 'config'}", f"--cache-dir={self._folder / 'cache'}"]
        text = stdin if isinstance(stdin, str | None) else json.dumps(stdin)
        command = [program("kubectl"), *options, "--namespace=neverwho", *map(str, arguments)]
        return subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)

    def kubectl(self, *arguments, stdin=None):
        done = self.run(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        assert "Warning" not in done.stderr, done.stderr
        return done.stdout

    def get(self, kinds):
        items = json.loads(self.kubectl("get", kinds, "--output=json"))["items"]
        return {item["metadata"]["name"]: item for item in items}


@contextmanager
def api_server(folder):
    etcd, apiserver, _ = map(program, ("etcd", "kube-apiserver", "kubectl"))
    store, peers = (f"http://127.0.0.1:{any_port()}" for _ in range(2))
    port, token, authority = any_port(), secrets.token_hex(16), certificates.new_authority()
    serving = certificates.issue(authority, "api", ["127.0.0.1"], as_client=False)
    config = {
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "clusters": [
            {
                "name": "test",
                "cluster": {"server": f"https://127.0.0.1:{port}", "certificate-authority": "ca.crt"},
            }
        ],
        "users": [{"name": "test", "user": {"token": token}}],
    }
    (folder / "config").write_text(json.dumps(config))
    (folder / "tokens").write_text(f"{token},test,test,system:masters\n")
    for name, pem in {
        "ca.crt": authority.certificate,
        "tls.crt": serving.certificate,
        "key": serving.key,
    }.items():
        (folder / name).write_bytes(pem)
    commands = [
        f"""--data-dir=etcd --unsafe-no-fsync --listen-client-urls={store} --advertise-client-urls={store}
            --listen-peer-urls={peers} --initial-advertise-peer-urls={peers}
            --initial-cluster=default={peers}""",
        f"""--etcd-servers={store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
            --endpoint-reconciler-type=none --service-cluster-ip-range=10.96.0.0/24 --authorization-mode=RBAC
            --token-auth-file=tokens --tls-cert-file=tls.crt --tls-private-key-file=key
            --service-account-key-file=tls.crt --service-account-signing-key-file=key
            --service-account-issuer=test""",
    ]
    cluster, log = Cluster(folder), folder / "log"
    with ExitStack() as stack:
        for path, options in zip((etcd, apiserver), commands, strict=True):
            process = Process.spawn([path, *options.split()], {}, log, cwd=folder)
            stack.callback(process.stop, 9)
        process.wait_until(
            lambda: cluster.run("get", "--raw=/readyz").returncode == 0, "the API server", log, 300
        )
        yield cluster
