"""The C++ client library with tokens, TLS, and a server that restarts or stalls."""

import signal
from contextlib import closing

from pytest import approx

from camrig.v1 import camrig_pb2 as pb
from cpp_driver import CONNECTED, CONNECTING, LOST, REFUSED, Driver, feed, is_at, set_up_orbit
from loopback_proxy import hold_port
from processes import PATIENCE
from tokens import TOKENS


def test_a_refused_hello_is_final(driver, server):
    driver.connect(server.port, frame="sideways")
    driver.reach(REFUSED)
    assert driver.next_error()[:2] == ("INVALID_ARGUMENT", "frame")
    assert driver.call("poll", 0.6)["state"] == REFUSED
    assert "sideways" in driver.refused("ping")[2]


def test_it_takes_camrig_token_and_waits_for_its_room(cpp_programs, guarded, join, monkeypatch):
    server = guarded()
    monkeypatch.setenv("CAMRIG_TOKEN", TOKENS["spectator"] + "\n")
    with closing(Driver(cpp_programs / "driver")) as driver:
        driver.connect(server.port, room="final")
        assert driver.next_error()[:2] == ("NOT_FOUND", "room")
        join(server, "feeder", room="final")
        assert driver.reach(CONNECTED)["role"] == pb.SPECTATOR
        assert driver.refused("remove_target", "hero")[0] == "PERMISSION_DENIED"

        server.token_file.write_text("")
        server.send_signal(signal.SIGHUP)
        driver.reach(REFUSED)
        assert "withdrawn" in driver.next_error()[2]


def test_a_spectator_knows_its_delay_and_its_own_cameras(driver, serve, tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text('[cameras.tv]\nrig = "fly"\ndelay = 1\n')
    server = serve(
        scene, "--anonymous=spectator", "--spectator-delay=0.25", "--spectator-cameras=3"
    )
    driver.connect(server.port)
    welcome = driver.reach(CONNECTED)
    assert (welcome["spectatorDelay"], welcome["spectatorCameras"]) == (0.25, 3)

    driver.ok("set_camera", "mine", "fly", {})
    cameras = driver.ok("describe")["cameras"]
    assert {camera["name"]: camera["own"] for camera in cameras} == {"tv": False, "mine": True}


def test_it_takes_camrig_tls_ca_unless_given_a_file_or_a_plain_address(
    cpp_programs, tls_server, authority, tmp_path, monkeypatch
):
    absent = tmp_path / "absent.pem"
    for variable, given in [(authority.path, ""), (absent, authority.path), (absent, None)]:
        monkeypatch.setenv("CAMRIG_TLS_CA", str(variable))
        with closing(Driver(cpp_programs / "driver")) as driver:
            driver.connect(tls_server.port, tls_ca=given)
            driver.reach(CONNECTED)


def test_it_carries_on_after_the_server_restarts(cpp_game, server, spawn):
    set_up_orbit(cpp_game)
    cpp_game.ok("subscribe", ["view"])
    cpp_game.pose("view")
    cpp_game.input("view", look=(90, 0))
    cpp_game.pose("view", is_at([4, 0, 0]))

    server.stop()
    cpp_game.reach(LOST)
    assert cpp_game.refused("describe")[0] == "UNAVAILABLE"
    cpp_game.input("view", look=(45, 0))
    feed(cpp_game, "ghost", (0, 0, 0))
    assert cpp_game.call("poll", 1)["state"] == LOST
    assert cpp_game.call("sample", "view")["position"] == approx([4, 0, 0], abs=0.1)

    spawn("serve", "--port", server.port)
    assert cpp_game.reach(CONNECTED)["connected"]
    assert cpp_game.call("sample", "view") is None
    set_up_orbit(cpp_game)
    cpp_game.pose("view", is_at([0, 0, 4]))
    assert cpp_game.input("view", look=(-90, 0)) == 1
    pose = cpp_game.pose("view", is_at([-4, 0, 0]))
    assert [target["name"] for target in pose["targets"]] == ["hero"]
    assert [error[0] for error in cpp_game.errors] == ["UNAVAILABLE"]


def test_tls_carries_large_messages_and_reconnects(driver, serve, spawn, authority, certificate):
    first = serve(*certificate.flags)
    driver.connect(first.port, host="localhost", tls_ca=authority.path)
    driver.reach(CONNECTED)
    crowd = [(f"{number:0128}", (0, 0, 0), [], False, []) for number in range(1000)]

    driver.call("send_targets", crowd, [])
    assert len(driver.ok("describe")["targets"]) == len(crowd)

    first.stop()
    assert "the server is stopping" in driver.next_error()[2]
    spawn("serve", "--port", first.port, *certificate.flags)
    driver.reach(CONNECTED)
    assert driver.ok("describe")["targets"] == []


def test_an_untrusted_certificate_ends_the_tries(driver, tls_server):
    driver.connect(tls_server.port, tls_ca="")

    driver.reach(REFUSED)

    code, _, message = driver.next_error()
    assert code == "UNAUTHENTICATED"
    assert "local issuer" in message


def test_a_handshake_that_gets_no_answer_times_out(driver, authority):
    stream, datagrams = hold_port()
    with stream, datagrams:
        stream.listen()
        driver.connect(stream.getsockname()[1], timeout=0.2, tls_ca=authority.path)

        assert "did not finish the TLS handshake" in driver.next_error()[2]


def test_a_request_to_a_stalled_server_times_out_and_the_next_works(driver, server):
    driver.connect(server.port, timeout=2)
    driver.reach(CONNECTED)
    server.send_signal(signal.SIGSTOP)
    try:
        driver.until(lambda _: "did not answer" in str(driver.call("ping")))
    finally:
        server.send_signal(signal.SIGCONT)
    assert driver.ok("describe")["room"] == "main"


def test_targets_for_a_stalled_server_are_dropped_without_waiting(driver, server):
    driver.connect(server.port, timeout=100 * PATIENCE)
    driver.reach(CONNECTED)
    crowd = [(f"{number:0128}", (0, 0, 0), [], False, []) for number in range(4000)]
    server.send_signal(signal.SIGSTOP)
    try:
        driver.until(lambda _: driver.call("send_targets", crowd, []) or driver.errors)
    finally:
        server.send_signal(signal.SIGCONT)
    assert "has stopped reading" in driver.next_error()[2]
    assert driver.ok("describe")["room"] == "main"


def test_a_mute_server_holds_up_neither_the_loop_nor_the_exit(driver):
    stream, datagrams = hold_port()
    with stream, datagrams:
        stream.listen()
        stream.settimeout(PATIENCE)
        driver.connect(stream.getsockname()[1], timeout=100 * PATIENCE)
        with stream.accept()[0] as accepted:
            assert accepted.recv(1)  # The hello is waiting for its answer.
            assert driver.poll()["state"] == CONNECTING
            assert driver.refused("ping")[0] == "UNAVAILABLE"
            driver.close()
