"""`./dev manifests`: the files in docker/, before Compose and a real Kubernetes API server.

The server has no nodes or controllers, so nothing is run. Each check is also given broken files.
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from manifests import DOCKER, pod_of
from processes import Process
from relays import eventually
from tokens import write_tokens


def tool(*arguments, stdin="", env=None):
    return subprocess.run(
        list(map(str, arguments)),
        input=stdin,
        capture_output=True,
        text=True,
        env={"PATH": os.environ["PATH"], **(env or {})},
        timeout=120,
        check=False,
    )


def passed(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def spoil(path, right, wrong):
    text = path.read_text()
    assert right in text
    path.write_text(text.replace(right, wrong, 1))


class Cluster:
    """etcd and kube-apiserver on loopback. kubectl is given no way to any other cluster."""

    def __init__(self, cleanup, folder):
        self._folder = folder
        self._token = secrets.token_hex(16)
        store_port, peer_port, self._port = free_ports(3)
        store, peer = (f"http://127.0.0.1:{port}" for port in (store_port, peer_port))
        etcd = Process(
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            program="etcd",
        )
        cleanup.callback(etcd.kill)

        key, users = folder / "accounts.key", folder / "users.csv"
        passed(tool("openssl", "genrsa", "-out", key, 2048))
        users.write_text(f"{self._token},admin,admin,system:masters\n")
        server = Process(
            f"--etcd-servers={store}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self._port}",
            f"--cert-dir={folder}",
            f"--token-auth-file={users}",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-issuer=camrig",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            # It would wait for a controller to make each namespace's account.
            "--disable-admission-plugins=ServiceAccount",
            program="kube-apiserver",
        )
        cleanup.callback(server.kill)
        server.stderr.wait_for("Serving securely")
        eventually(lambda: self.kubectl("get", "namespace", "default").returncode == 0)
        passed(self.kubectl("apply", "-f", DOCKER / "kubernetes" / "namespace.yaml"))

    def kubectl(self, *arguments, stdin=""):
        return tool(
            "kubectl",
            f"--server=https://127.0.0.1:{self._port}",
            f"--certificate-authority={self._folder / 'apiserver.crt'}",
            f"--token={self._token}",
            *arguments,
            stdin=stdin,
            env={"HOME": str(self._folder)},
        )

    def render(self, folder):
        return list(yaml.safe_load_all(passed(self.kubectl("kustomize", folder))))

    def admit(self, objects):
        """A dry run. Pod Security only warns of a workload, so warnings fail it too."""
        flags = ("--server-side", "--dry-run=server", "--validate=strict", "--warnings-as-errors")
        return self.kubectl("apply", *flags, "-f", "-", stdin=yaml.safe_dump_all(objects))


def pods_of(objects):
    """What their controllers would make, but in the namespace that enforces `restricted`."""
    pods = []
    for each in filter(pod_of, objects):
        spec = pod_of(each)["spec"]
        claims = [
            {"name": name, "persistentVolumeClaim": {"claimName": name}}
            for claim in each["spec"].get("volumeClaimTemplates", [])
            for name in [claim["metadata"]["name"]]
        ]
        pods.append(
            {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": {"name": each["metadata"]["name"], "namespace": "camrig"},
                "spec": {**spec, "volumes": spec.get("volumes", []) + claims},
            }
        )
    return pods


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as cleanup:
        yield Cluster(cleanup, tmp_path_factory.mktemp("cluster"))


@pytest.fixture(scope="module")
def agones_cluster(cluster):
    if "AGONES_CRDS" not in os.environ:
        pytest.skip("set AGONES_CRDS to a file with Agones's CRDs, such as its install.yaml")
    objects = yaml.safe_load_all(Path(os.environ["AGONES_CRDS"]).read_text())
    kinds = [each for each in objects if each and each["kind"] == "CustomResourceDefinition"]
    passed(cluster.kubectl("create", "-f", "-", stdin=yaml.safe_dump_all(kinds)))
    passed(cluster.kubectl("wait", "--for=condition=Established", "crd", "--all"))
    return cluster


@pytest.fixture
def files(tmp_path):
    """A copy of docker/, with the tokens that a user would add in place of any real ones."""
    unwanted = shutil.ignore_patterns(".env", "tokens.toml")
    copy = shutil.copytree(DOCKER, tmp_path / "docker", ignore=unwanted)
    for folder in ("kubernetes", "agones"):
        write_tokens(copy / folder / "tokens.toml")
    return copy


def compose_config(files):
    # `config` needs no engine, and is pointed at none.
    env = {"HOME": str(files), "DOCKER_HOST": f"unix://{files}/none"}
    return tool("docker-compose", "-f", files / "compose.yaml", "config", "--format=json", env=env)


def test_compose_takes_its_file_and_the_tokens_beside_it(files):
    assert not compose_config(files).stderr
    (files / ".env").write_text("CAMRIG_TOKEN_LIST=desk:operator:0123456789abcdef\n")
    services = json.loads(passed(compose_config(files)))["services"]
    assert all(each["read_only"] and each["healthcheck"] for each in services.values())
    assert "ports" not in services.pop("nats")
    assert services.keys() == {"origin", "relay-1", "relay-2"}
    for each in services.values():
        assert each["environment"]["CAMRIG_TOKEN_LIST"] == "desk:operator:0123456789abcdef"
        assert {port["host_ip"] for port in each["ports"]} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [("read_only", "readonly", "readonly"), ("[bus]", "[buss]", "undefined network")],
)
def test_compose_refuses_a_broken_file(files, right, wrong, words):
    spoil(files / "compose.yaml", right, wrong)
    result = compose_config(files)
    assert result.returncode != 0
    assert words in result.stderr


def test_kubernetes_admits_the_objects_and_their_pods(cluster, files):
    objects = cluster.render(files / "kubernetes")
    pods = pods_of(objects)
    assert len(pods) == 3
    assert len(passed(cluster.admit(objects + pods)).splitlines()) == len(objects + pods)


def test_kubernetes_admits_the_fleets_pod(cluster, files):
    spoil(files / "agones" / "kustomization.yaml", "newTag: latest", "newTag: chosen")
    (pod,) = pods_of(cluster.render(files / "agones"))
    assert pod["spec"]["containers"][0]["image"] == "camrig:chosen"
    passed(cluster.admit([pod]))


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        ("kubernetes/relay.yaml", "readinessProbe", "readynessProbe", "readynessProbe"),
        ("kubernetes/relay.yaml", "maxReplicas: 50", "maxReplicas: 1", "maxReplicas"),
        ("kubernetes/origin.yaml", "{name: logs,", "{name: log,", "volumeMounts"),
        ("kubernetes/nats.yaml", "runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
        ("agones/fleet.yaml", "drop: [ALL]", "drop: []", "PodSecurity"),
    ],
)
def test_kubernetes_refuses_a_broken_file(cluster, files, name, right, wrong, words):
    spoil(files / name, right, wrong)
    objects = cluster.render((files / name).parent)
    built_in = [each for each in objects if "agones" not in each["apiVersion"]]
    result = cluster.admit(built_in + pods_of(objects))
    assert result.returncode != 0
    assert words in result.stderr


def test_agones_schemas_admit_the_fleet_and_refuse_a_broken_one(agones_cluster, files):
    passed(agones_cluster.admit(agones_cluster.render(files / "agones")))
    spoil(files / "agones" / "fleet.yaml", "TCPUDP", "BOTH")
    spoil(files / "agones" / "autoscaler.yaml", "bufferSize", "size")
    refusal = agones_cluster.admit(agones_cluster.render(files / "agones")).stderr
    assert "BOTH" in refusal
    assert "buffer.size" in refusal
