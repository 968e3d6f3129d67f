"""Tokens, roles, TLS, IPv6, idle time and resuming, for the clients that a Puppet drives."""

import signal

from pytest import approx

from certificates import RSA, Authority, make_certificate
from processes import output
from tokens import TOKENS, write_tokens

STILL = {"target": "hero", "offset": [0, 5, 10], "smoothing": 0}


def wait_until_idle_clients_are_closed(idle):
    assert idle.reply()["error"]["limit"] == "idle_time"


class AccessCases:
    """Subclasses provide the fixture `game`, a Puppet."""

    def test_a_token_that_camrig_made_is_accepted(self, game, serve, tmp_path):
        file = tmp_path / "made.toml"
        token = output("token", "fan", "--role", "spectator", "--tokens", file).strip()
        game.join(serve("--tokens", file), token=token)
        assert game.call("welcome")[0] == "spectator"

    def test_a_spectator_knows_its_role_and_its_limits(self, game, guarded):
        server = guarded("--spectator-delay=0.25", "--spectator-cameras=1", "--limit=idle_time=77")
        game.join(server, token=TOKENS["spectator"])
        assert game.call("welcome") == ["spectator", 0.25, 1, 77]
        assert game.ask("remove_target", name="hero")["code"] == "PERMISSION_DENIED"
        assert game.ask("set_camera", name="mine", rig="fly", params={}) is None
        error = game.ask("set_camera", name="another", rig="fly", params={})
        assert (error["code"], error["limit"]) == ("RESOURCE_EXHAUSTED", "spectator_cameras")

    def test_a_changed_token_gives_the_new_role_and_a_withdrawn_one_ends_it(self, game, guarded):
        server = guarded()
        game.join(server, token=TOKENS["operator"])
        write_tokens(server.token_file, demoted={"role": "feeder", "token": TOKENS["operator"]})
        server.send_signal(signal.SIGHUP)
        assert (game.next("state"), game.next("state")) == ("lost", "connected")
        assert game.call("welcome")[0] == "feeder"

        write_tokens(server.token_file, other={"role": "feeder", "token": TOKENS["feeder"]})
        server.send_signal(signal.SIGHUP)
        assert (game.next("state"), game.next("state")) == ("lost", "refused")
        assert "token" in game.call("status")["failure"]
        for _ in range(5):
            game.call("skip", seconds=3)
        # Each of the two closings, and one hello.
        assert [error["code"] for error in game.heard["error"]] == ["UNAUTHENTICATED"] * 3

    def test_a_spectator_waits_for_its_room_to_open(self, game, guarded, join):
        server = guarded()
        game.dial(server.port, room="final", token=TOKENS["spectator"])
        assert game.next("state") == "lost"
        assert "'final' is not open" in game.call("status")["failure"]
        join(server, "feeder", room="final")
        assert game.next("state") == "connected"

    def test_tls_carries_long_messages_frames_and_last_words(self, game, serve, tmp_path):
        self_signed = make_certificate(tmp_path, ["subjectAltName=DNS:localhost"])
        server = serve(*self_signed.flags)
        game.join(server, host="localhost", tls_ca=str(self_signed.path))
        names = [f"{number:0120}" for number in range(400)]
        game.call("send_targets", updates=[{"name": name, "position": [1, 2, 3]} for name in names])
        assert [target["name"] for target in game.ask("describe")["targets"]] == names
        game.place([0, 0, 0])
        game.film("follow", STILL)
        game.pose_at(0, 5, 10)
        server.stop()
        assert game.next("error")["code"] == "UNAVAILABLE"
        assert game.next("state") == "lost"

    def test_only_a_trusted_certificate_is_accepted(self, game, serve, tmp_path):
        # Mono cannot check a chain of elliptic keys against a given authority.
        authority = Authority(tmp_path, algorithm=RSA)
        stranger = Authority(tmp_path, algorithm=RSA)
        trusting = {"tls_ca": str(authority.path)}
        for certificate, options in [
            (authority.issue(), {"tls": True}),
            (authority.issue("DNS:localhost.example,DNS:*,IP:127.0.0.1"), trusting),
            (authority.issue(days=-1), trusting),
            (stranger.issue(), trusting),
        ]:
            game.dial(serve(*certificate.flags).port, host="localhost", **options)
            assert game.next("state") == "lost"
            assert "certificate" in game.call("status")["failure"]
            game.call("close")
            assert game.next("state") == "closed"
        through_another = Authority(tmp_path, parent=authority, algorithm=RSA).issue()
        game.join(serve(*through_another.flags), host="localhost", **trusting)

    def test_an_idle_connection_is_kept(self, game, serve, connect):
        server = serve("--limit=idle_time=1.5")
        game.join(server)
        wait_until_idle_clients_are_closed(connect(server).hello())
        assert game.ask("describe")["room"] == "main"
        assert not game.heard["state"]

    def test_it_comes_back_by_ipv6_to_a_resumed_camera(self, game, serve, spawn, tmp_path):
        flags = ("--host", "::1", "--record", tmp_path / "logs", "--resume")
        server = serve(*flags)
        game.join(server, host="[::1]")
        game.place([0, 0, 0])
        game.film("orbit", {"target": "hero", "distance": 8, "elevation": 0, "smoothing": 0})
        game.call("drive", camera="tv", look=[90, 0])
        before = game.pose_at(8, 0, 0)

        server.stop()
        spawn("serve", *flags, "--port", server.port)
        assert (game.next("state"), game.next("state")) == ("lost", "connected")
        after = game.pose()
        assert after["position"] == approx([8, 0, 0], abs=1e-3)
        assert after["time"] > before["time"]
        game.call("drive", camera="tv", look=[90, 0])
        game.pose_at(0, 0, -8)
