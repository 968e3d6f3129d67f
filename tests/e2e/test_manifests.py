"""Runs the real programs as the files in docker/ would, so that those cannot drift from the flags.

Only hosts, ports and paths are swapped. `./dev manifests` validates the files themselves.
"""

import re
import shutil
from contextlib import closing
from signal import SIGINT

import pytest
import yaml

from agones import Sidecar
from http_client import HttpClient
from manifests import DOCKER, kustomization, objects_in, pod_of
from processes import REPOSITORY, output, run
from relays import Deployment, eventually
from tokens import TOKENS, write_tokens

IMAGE_PORT = 7760
NATS_URL = "nats://nats:4222"
COMPOSE = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
KUBERNETES = objects_in("kubernetes")


class Host(Deployment):
    def __init__(self, cleanup, folder):
        super().__init__(cleanup, folder)
        self._folder = folder
        self._swaps = {"/usr/share/camrig/scenes": REPOSITORY / "client_examples" / "scenes"}

    def run_nats(self, arguments):
        # -1 is any free port.
        assert "4222" in arguments
        self.start_nats(*({"4222": -1, "8222": -1}.get(each, each) for each in arguments))
        self._swaps[NATS_URL] = self.nats.url

    def mount(self, path):
        folder = self._swaps[path] = self._folder / path.lstrip("/")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def run_camrig(self, arguments, variables, **more):
        variables = {name: self._swap(value) for name, value in variables.items()}
        server = self.start(*map(self._swap, arguments), env={**variables, **more})
        used = server.stderr.wait_for(r"using (CAMRIG_[\w, ]+)")[1].split(", ")
        given = {name for name, value in variables.items() if value}
        assert given - {"CAMRIG_TOKEN_LIST"} == set(used)
        return server

    def run_service(self, service, **dot_env):
        for volume in service.get("volumes", []):
            self.mount(volume.split(":")[1])
        variables = {
            name: re.sub(r"\$\{(\w+):-(.*)\}", lambda it: dot_env.get(it[1], it[2]), value)
            for name, value in service["environment"].items()
        }
        server = self.run_camrig(service["command"], variables)
        _, _, *check = service["healthcheck"]["test"]
        eventually(lambda: run(*check, "--port", server.port).returncode == 0)
        return server

    def run_pod(self, folder, workload, **more):
        pod = pod_of(workload)["spec"]
        assert pod["enableServiceLinks"] is False
        (container,) = pod["containers"]
        volumes = {each["name"]: each for each in pod["volumes"]}
        for mount in container["volumeMounts"]:
            fill(self.mount(mount["mountPath"]), volumes.get(mount["name"], {}), folder)
        variables = {each["name"]: each["value"] for each in container["env"]}
        server = self.run_camrig(container["args"], variables, **more)
        ports = {each["name"]: each["containerPort"] for each in container.get("ports", [])}
        for probe in (value["httpGet"] for key, value in container.items() if "Probe" in key):
            assert ports[probe["port"]] == IMAGE_PORT
            eventually(lambda probe=probe: status_of(server, probe["path"], "10.1.2.3") == 200)
        return server

    def _swap(self, text):
        for old, new in self._swaps.items():
            if text.startswith(old):
                return f"{new}{text.removeprefix(old)}"
        assert not re.search(r"^/|://", text), f"the container has nothing at {text}"
        return text


def fill(mounted, volume, folder):
    """With what the kustomization in `folder` generates for a volume."""

    def files_of(generator, name):
        return next(it["files"] for it in kustomization(folder)[generator] if it["name"] == name)

    if "secret" in volume:
        (name,) = files_of("secretGenerator", volume["secret"]["secretName"])
        write_tokens(mounted / name)
    if "configMap" in volume:
        for name in files_of("configMapGenerator", volume["configMap"]["name"]):
            shutil.copy(DOCKER / folder / name, mounted)


def status_of(server, path, name):
    with closing(HttpClient(server.port)) as client:
        return client.fetch(path, {"Host": f"{name}:{IMAGE_PORT}"}).status


@pytest.fixture
def host(cleanup, tmp_path):
    return Host(cleanup, tmp_path)


def test_compose_shows_the_demo_on_a_relay_and_takes_a_token(host):
    host.run_nats(COMPOSE["nats"]["command"])
    origin = host.run_service(
        COMPOSE["origin"], CAMRIG_TOKEN_LIST=f"desk:operator:{TOKENS['operator']}"
    )
    assert host.join(origin).welcome["role"] == "SPECTATOR"
    host.join(origin, token=TOKENS["operator"]).set_camera("mine", "chase", target="ball")
    # They differ only in their published ports, so one stands for both.
    assert {**COMPOSE["relay-1"], "ports": []} == {**COMPOSE["relay-2"], "ports": []}
    relay = host.run_service(COMPOSE["relay-1"])
    relay.stderr.wait_for("relaying room")
    assert host.watch(relay, "follow").pose()["camera"] == "follow"


def test_kubernetes_relays_a_guarded_origin_that_resumes(host):
    host.run_nats(pod_of(KUBERNETES["Deployment", "nats"])["spec"]["containers"][0]["args"])
    origin = host.run_pod("kubernetes", KUBERNETES["StatefulSet", "origin"])
    relay = host.run_pod("kubernetes", KUBERNETES["Deployment", "relay"])
    relay.stderr.wait_for("relaying room")
    spectator = host.join(relay)
    assert spectator.welcome["spectatorDelay"] == 30
    spectator.ok(subscribe={"cameras": ["director"]})
    # 426 asks for the rest of a WebSocket's handshake.
    assert status_of(relay, "/ws", "watch.example.org") == 426
    assert status_of(origin, "/ws", "origin.camrig.svc") == 426
    assert status_of(origin, "/ws", "watch.example.org") == 403
    assert "token" in run("ctl", "list", "--server", origin.address).stderr

    host.join(origin, token=TOKENS["operator"]).set_camera("added", "turntable")
    origin.stop()
    origin = host.run_pod("kubernetes", KUBERNETES["StatefulSet", "origin"])
    listing = output("ctl", "list", "--server", origin.address, "--token", TOKENS["operator"])
    assert "added" in listing
    relay.stop(SIGINT)  # Which does not wait to drain.


def test_the_fleets_server_gets_ready_and_can_be_fed(host, cleanup):
    sidecar = Sidecar(cleanup).start()
    fleet = objects_in("agones")["Fleet", "camrig"]
    (port,) = fleet["spec"]["template"]["spec"]["ports"]
    assert (port["containerPort"], port["protocol"]) == (IMAGE_PORT, "TCPUDP")
    server = host.run_pod("agones", fleet, **sidecar.env)
    sidecar.wait_for("/ready")
    host.join(server, token=TOKENS["feeder"]).place("hero", [0, 0, 0])
    host.join(server).ok(subscribe={"cameras": ["director"]})
    server.stop()
    assert sidecar.state == "Shutdown"


def test_each_selector_picks_the_pods_that_it_is_named_for():
    """An API server takes one that picks none."""
    pods = {name: pod_of(each) for (_, name), each in KUBERNETES.items() if pod_of(each)}

    def picked(selector):
        wanted = selector.get("matchLabels", selector).items()
        return {name for name, pod in pods.items() if wanted <= pod["metadata"]["labels"].items()}

    for (kind, name), each in KUBERNETES.items():
        spec = each.get("spec", {})
        if selector := spec.get("selector", spec.get("podSelector")):
            assert picked(selector) == {name}, kind
        if kind == "Service":
            offered = {port["name"] for port in pods[name]["spec"]["containers"][0]["ports"]}
            assert {port["targetPort"] for port in spec["ports"]} <= offered
    (rule,) = KUBERNETES["NetworkPolicy", "nats"]["spec"]["ingress"]
    assert picked(rule["from"][0]["podSelector"]) == {"origin", "relay"}
    target = KUBERNETES["HorizontalPodAutoscaler", "relay"]["spec"]["scaleTargetRef"]
    assert (target["kind"], target["name"]) in KUBERNETES
