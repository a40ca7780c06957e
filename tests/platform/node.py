"""Stands in for a node: runs a cluster's pods as processes, each on a loopback address of its own.

Commands, environments, ports and Secrets are the API server's. Three things are translated: mount paths
move below a folder, 0.0.0.0 becomes the pod's address, and names resolve through the DNS server here.
"""

import secrets
import socket
import socketserver
import struct
import sys
import threading
from base64 import b64decode
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from neverwho.local.environment import inherited
from neverwho.local.processes import Process
from neverwho.local.stack import is_serving
from tests.platform.cluster import pod_of

_MOUNTS = "/etc/neverwho"


@dataclass
class Pod:
    manifest: dict
    ip: str
    root: Path
    process: Process = None
    is_ready: bool = False

    @property
    def container(self):
        (container,) = self.manifest["spec"]["containers"]
        return container

    @property
    def log(self):
        return self.root / "log"

    def port(self, name):
        return next(port["containerPort"] for port in self.container["ports"] if port["name"] == name)

    def wait_ready(self):
        probe = f"{self.ip}:{self.container['readinessProbe']['grpc']['port']}"
        self.process.wait_until(lambda: is_serving(probe), self.root.name, self.log, 600)
        self.is_ready = True
        return self


class Node:
    def __init__(self, cluster, folder):
        self.pods = []
        self._cluster, self._folder = cluster, folder
        self._workloads, self._services = cluster.get("deployments,jobs"), cluster.get("services")
        self._settings, self._secrets = cluster.get("configmaps"), cluster.get("secrets")
        network = f"127.{1 + secrets.randbelow(250)}.{secrets.randbelow(256)}"
        self._addresses = (f"{network}.{host}" for host in count(2))
        self._dns = socketserver.UDPServer(("127.0.0.1", 0), self._answer)
        threading.Thread(target=self._dns.serve_forever, daemon=True).start()

    def behind(self, service):
        """The ready pods that a Service selects."""
        selector = self._services[service]["spec"]["selector"].items()
        return [
            pod
            for pod in self.pods
            if pod.is_ready and selector <= pod.manifest["metadata"]["labels"].items()
        ]

    def _answer(self, request, client, server):
        query, sender = request
        end = query.index(0, 12) + 5
        service, is_for_ipv4 = (
            query[13 : 13 + query[12]].decode().lower(),
            query[end - 4 : end - 2] == b"\0\1",
        )
        pods = self.behind(service) if is_for_ipv4 and service in self._services else []
        records = [struct.pack("!HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(pod.ip) for pod in pods]
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(records), 0, 0)
        sender.sendto(header + query[12:end] + b"".join(records), client)

    def resolvable(self, address):
        return f"dns://127.0.0.1:{self._dns.server_address[1]}/{address}"

    def _mount(self, pod):
        """As the kubelet does: a new folder, and one link that is switched to it."""
        volumes = {volume["name"]: volume for volume in pod.manifest["spec"]["volumes"]}
        for mount in pod.container["volumeMounts"]:
            if source := volumes[mount["name"]].get("secret"):
                folder = pod.root / Path(mount["mountPath"]).relative_to(_MOUNTS)
                version = folder / f"..{secrets.token_hex(4)}"
                version.mkdir(parents=True)
                for name, data in self._secrets[source["secretName"]].get("data", {}).items():
                    (version / name).write_bytes(b64decode(data).replace(_MOUNTS.encode(), bytes(pod.root)))
                    if not (folder / name).is_symlink():
                        (folder / name).symlink_to(f"..data/{name}")
                (folder / "..new").symlink_to(version.name)
                (folder / "..new").replace(folder / "..data")

    def deliver_secrets(self):
        self._secrets = self._cluster.get("secrets")
        for pod in self.pods:
            self._mount(pod)

    def start(self, workload):
        ip = next(self._addresses)
        pod = Pod(pod_of(self._workloads[workload]), ip, self._folder / f"{workload}-{ip}")
        self._mount(pod)
        given = {}
        for source in pod.container["envFrom"]:
            given |= self._settings[source["configMapRef"]["name"]]["data"]
        given |= {variable["name"]: variable["value"] for variable in pod.container["env"]}
        name, *arguments = pod.container["command"]
        environment = {key: value for key, value in inherited(arguments[-1]).items() if "NEVERWHO" not in key}
        for key, value in given.items():
            translated = value.replace("0.0.0.0", ip).replace(_MOUNTS, str(pod.root))
            environment[key] = self.resolvable(value) if key.endswith("_ADDRESS") else translated
        pod.process = Process.spawn(
            [str(Path(sys.executable).with_name(name)), *arguments], environment, pod.log
        )
        self.pods.append(pod)
        return pod

    def delete(self, pod):
        pod.is_ready = False
        pod.process.stop()
        self.pods.remove(pod)

    def close(self):
        for pod in self.pods:
            pod.process.stop(9)
        self._dns.shutdown()
        self._dns.server_close()
