"""The Python client with tokens, roles, TLS, IPv6, the server's limits and a resumed server."""

import gc
import os
import signal
import ssl
import subprocess
import sys
import time

import pytest
from pytest import approx

import camrig
from camrig import ErrorCode, Role, State
from client_access_cases import STILL, wait_until_idle_clients_are_closed
from processes import PATIENCE, REPOSITORY
from test_python_live import until, until_state
from tokens import TOKENS, write_tokens


@pytest.fixture
def enter(cleanup):
    def open_client(server, host="127.0.0.1", **options):
        return cleanup.enter_context(camrig.connect(host, server.port, timeout=PATIENCE, **options))

    return open_client


def place_hero(client):
    client.send_targets([camrig.TargetUpdate(name="hero", position=(0, 0, 0))])


def until_at(client, *position):
    def is_there():
        sample = client.sample("tv")
        return sample and list(sample.pose.position) == approx(position, abs=1e-3)

    until(is_there)


def test_a_spectator_knows_its_role_and_its_limits(guarded, enter):
    server = guarded("--spectator-delay=0.25", "--spectator-cameras=1", "--limit=idle_time=77")
    client = enter(server, token=TOKENS["spectator"])
    assert client.role is Role.SPECTATOR
    assert (client.spectator_delay, client.spectator_cameras, client.idle_time) == (0.25, 1, 77)
    client.set_camera("mine", "fly")

    with pytest.raises(camrig.ServerError) as denial:
        client.remove_target("hero")
    with pytest.raises(camrig.ServerError) as excess:
        client.set_camera("another", "fly")
    with pytest.raises(camrig.ServerError) as stranger:
        enter(server, token="not-one-of-the-tokens")

    assert denial.value.code is ErrorCode.PERMISSION_DENIED
    assert excess.value.limit == "spectator_cameras"
    assert stranger.value.code is ErrorCode.UNAUTHENTICATED


def test_a_changed_token_gives_the_new_role_and_a_withdrawn_one_ends_it(guarded, enter):
    server = guarded("--spectator-delay=5")
    states = []
    client = enter(server, token=TOKENS["operator"], on_state=lambda _, state: states.append(state))
    client.set_camera("tv", "fly")
    client.subscribe("tv")

    write_tokens(server.token_file, demoted={"role": "spectator", "token": TOKENS["operator"]})
    server.send_signal(signal.SIGHUP)
    # The subscription is now to a camera that is too near to live, but the connection stands.
    with pytest.raises(camrig.ServerError) as denial:
        until_state(client, State.CLOSED)
    assert denial.value.code is ErrorCode.PERMISSION_DENIED
    assert (client.state, client.role) == (State.CONNECTED, Role.SPECTATOR)

    write_tokens(server.token_file, other={"role": "feeder", "token": TOKENS["feeder"]})
    server.send_signal(signal.SIGHUP)
    with pytest.raises(camrig.ServerError) as refusal:
        until_state(client, State.CLOSED)
    assert refusal.value.code is ErrorCode.UNAUTHENTICATED
    assert states[1:] == [State.CONNECTED, State.LOST, State.CONNECTED, State.LOST, State.REFUSED]


def test_a_spectator_waits_for_its_room_to_open_again(guarded, enter, join, spawn):
    server = guarded()
    join(server, "feeder", room="final")
    client = enter(server, room="final", token=TOKENS["spectator"])
    server.stop()
    spawn("serve", "--tokens", server.token_file, "--port", server.port)

    until(lambda: client.poll() is not None and "is not open" in str(client.failure))
    join(server, "feeder", room="final")
    until_state(client, State.CONNECTED)


def test_tls_carries_long_messages_and_a_backlog_of_frames(tls_server, authority, enter):
    client = enter(tls_server, "localhost", tls_ca=authority.path)
    names = [f"{number:0120}" for number in range(400)]
    client.send_targets(camrig.TargetUpdate(name=name, position=(1, 2, 3)) for name in names)
    assert [target.name for target in client.describe().targets] == names
    client.set_camera("tv", "fly")
    client.subscribe("tv")

    # Each frame is a record of its own, and one call must take all that wait.
    def takes_several():
        time.sleep(0.1)
        return len(client.poll()) > 2

    until(takes_several)
    tls_server.stop()
    until_state(client, State.LOST)


def test_only_a_trusted_certificate_is_accepted(serve, authority, enter, tmp_path):
    server = serve(*authority.issue("DNS:localhost").flags)
    with pytest.raises(ssl.SSLCertVerificationError, match="issuer"):
        enter(server, "localhost", tls=True)
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        enter(server, "127.0.0.1", tls_ca=authority.path)
    with pytest.raises(OSError, match=r"absent\.pem"):
        enter(server, "localhost", tls_ca=tmp_path / "absent.pem")
    assert enter(server, "localhost", tls=authority.context()).role is Role.OPERATOR


def test_a_connection_is_kept_while_the_program_is_away_but_not_once_dropped(serve, enter, connect):
    server = serve("--limit=idle_time=1.5")
    client = enter(server)
    first = client.id
    camrig.connect(port=server.port, room="dropped")
    with pytest.warns(ResourceWarning):
        gc.collect()

    wait_until_idle_clients_are_closed(connect(server).hello())

    assert client.describe().rooms == ["main"]
    assert client.id == first


def test_being_slowed_is_a_warning_and_loses_nothing(serve, enter):
    client = enter(serve("--limit=message_rate=200"))
    with pytest.warns(RuntimeWarning, match="message_rate"):
        for number in range(500):
            client.send_targets([camrig.TargetUpdate(name=str(number), position=(0, 0, 0))])
        assert len(client.describe().targets) == 500


def test_it_comes_back_by_ipv6_tls_and_udp_to_a_resumed_camera(
    serve, spawn, enter, certificate, authority, tmp_path
):
    flags = ("--host", "::1", "--record", tmp_path / "logs", "--resume", *certificate.flags)
    server = serve(*flags)
    client = enter(server, "[::1]", tls_ca=authority.path, udp=True)
    place_hero(client)
    client.set_camera("tv", "follow", **STILL)
    client.subscribe("tv")
    until_at(client, 0, 5, 10)
    last_tick = client.poll(PATIENCE)[-1].tick

    server.stop()
    until_state(client, State.LOST)
    spawn("serve", *flags, "--port", server.port)
    until_state(client, State.CONNECTED)

    assert client.poll(PATIENCE)[0].tick > last_tick
    until_at(client, 0, 5, 10)


def test_the_example_takes_a_token_and_an_authority(guarded, certificate, authority):
    server = guarded(*certificate.flags)
    script = REPOSITORY / "client_examples" / "python" / "follow.py"
    options = [f"--port={server.port}", f"--tls-ca={authority.path}", "--seconds=0.1"]
    environment = {**os.environ, "CAMRIG_TOKEN": TOKENS["operator"]}
    subprocess.check_output([sys.executable, script, *options], env=environment, timeout=PATIENCE)

    with camrig.connect(port=server.port, token=TOKENS["feeder"]) as client:
        assert [camera.name for camera in client.describe().cameras] == ["chaser"]
