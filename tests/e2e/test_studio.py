"""A scene's [outputs], as receivers of FreeD and OpenTrackIO see them."""

import json
import math
import random
import socket
import sys
import time
import uuid
from itertools import pairwise

import pytest
from pytest import approx

from checks import assert_every_tick
from http_client import HttpClient
from metrics import scrape
from namespace import V4, V6, in_namespace
from processes import REPOSITORY, run
from studio import (
    Receiver,
    decode_opentrackio,
    view_of,
    view_of_intrinsic_zxy,
    view_of_quaternion,
)
from tokens import TOKENS, write_tokens

EXAMPLE = REPOSITORY / "client_examples" / "scenes" / "studio.toml"


def table(heading, **keys):
    """A double underscore in a key is a dot."""
    lines = (f"{key.replace('__', '.')} = {json.dumps(value)}\n" for key, value in keys.items())
    return f"[{heading}]\n{''.join(lines)}"


def still(name, position=(0, 0, 0), yaw=0, pitch=0, roll=0, fov=60):
    key = f"position = {list(position)}, yaw = {yaw}, pitch = {pitch}, roll = {roll}, fov = {fov}"
    return f"[cameras.{name}]\nrig = 'keyframes'\nkeys = [{{ {key} }}]\n"


def freed(name, to, camera="tv", **keys):
    return table(f"outputs.{name}", format="freed", camera=camera, to=to, **keys)


def opentrackio(name, camera="tv", **keys):
    return table(f"outputs.{name}", format="opentrackio", camera=camera, **keys)


def metric(name, output, more=""):
    return f'output_{name}{{room="main",output="{output}"{more}}}'


@pytest.fixture
def listen(cleanup):
    def open_receiver(*address):
        receiver = Receiver(*address)
        cleanup.callback(receiver.close)
        return receiver

    return open_receiver


@pytest.fixture
def scene(tmp_path):
    def write(*tables):
        path = tmp_path / "scene.toml"
        path.write_text("".join(tables))
        return path

    return write


def test_freed_has_the_manuals_values(serve, scene, listen):
    # The camera, and the fields from pan to Z. A room's yaw is to the left, and its roll too.
    cases = [
        ({}, "000000 000000 000000 000000 000000 000000"),
        ({"yaw": -180}, "5A0000 000000 000000 000000 000000 000000"),
        ({"yaw": 180}, "A60000 000000 000000 000000 000000 000000"),
        ({"yaw": -90}, "2D0000 000000 000000 000000 000000 000000"),
        ({"pitch": 90}, "000000 2D0000 000000 000000 000000 000000"),
        ({"pitch": -90}, "000000 D30000 000000 000000 000000 000000"),
        ({"roll": -90}, "000000 000000 2D0000 000000 000000 000000"),
        ({"position": (1, 0.001, 2)}, "000000 000000 000000 00FA00 FE0C00 000040"),
        ({"position": (131.071984, 0, 131.072)}, "000000 000000 000000 7FFFFF 800000 000000"),
    ]
    receiver = listen()
    server = serve(
        scene(
            *(still(n, fov=120, **camera) for n, (camera, _) in enumerate(cases)),
            *(freed(n, receiver.address, n, camera_id=n) for n in range(len(cases))),
        )
    )

    messages = [receiver.freed().raw for _ in cases]

    assert [message[:20] for message in messages] == [
        bytes.fromhex(f"D1 {n:02X} {fields}") for n, (_, fields) in enumerate(cases)
    ]
    assert messages[0] == b"\xd1" + bytes(27) + b"\x6f"
    assert "clamped" not in server.stderr.text


def test_both_formats_give_the_protocols_view_at_any_attitude(serve, scene, listen, connect):
    dice = random.Random(1)
    attitudes = [(30, 20, 10), (40, -90, 25), (40, -89.999, 25), (-170, -89.9, 179), (75, 90, -60)]
    attitudes += [[dice.uniform(-most, most) for most in (180, 90, 180)] for _ in range(15)]
    d1, otrk = listen(), listen()
    tables = []
    for n, attitude in enumerate(attitudes, 1):
        tables += [
            still(n, [dice.uniform(-100, 100) for _ in "xyz"], *attitude, dice.uniform(5, 110)),
            freed(f"d{n}", d1.address, n, camera_id=n, rate=2, zoom__tight_count=0xFFFFFF),
            opentrackio(f"o{n}", n, to=otrk.address, source_number=n, rate=2, sensor=[36, 24]),
        ]
    client = connect(serve(scene(*tables))).hello(frame="z_up")
    client.ok(subscribe={"all": True})
    poses = {int(pose["camera"]): pose for pose in client.frame()["poses"]}

    def focal(fov):
        return 12 / math.tan(math.radians(fov) / 2)

    for n in range(1, len(attitudes) + 1):
        message, sample, pose = d1.freed(), otrk.opentrackio(), poses[n]
        view = view_of_quaternion(*pose["orientation"])
        assert (message.camera_id, sample.body["sourceNumber"]) == (n, n)
        assert view_of(*message.angles) == approx(view, abs=2e-6)
        assert view_of_intrinsic_zxy(*sample.angles) == approx(view, abs=1e-6)
        assert message.position == approx(pose["position"], abs=1.6e-5)
        assert sample.position == approx(pose["position"], abs=1e-5)
        assert sample.body["lens"]["pinholeFocalLength"] == approx(focal(pose["fov"]))
        ring = (focal(pose["fov"]) - focal(120)) / (focal(2) - focal(120))
        assert message.zoom == approx(ring * 0xFFFFFF, abs=1)
        if n == 1:
            assert (message.angles, sample.angles) == ([-30, 20, -10], [30, 20, -10])


def test_origin_yaw_and_scale_are_in_the_scenes_frame(serve, scene, listen):
    # In Unreal's frame a yaw of 90 faces +Y, with -X on the right. The camera is 4 m ahead of the
    # origin, 2 m to the right and 1 m up, and turned 30 degrees further to the right.
    axes = {"origin": [50000, 100, 0], "yaw": 90, "scale": 0.5}
    d1, otrk = listen(), listen()
    serve(
        scene(
            table("room", frame="unreal"),
            still("tv", (49800, 500, 100), yaw=120),
            freed("a", d1.address, **axes),
            opentrackio("b", to=otrk.address, **axes),
        )
    )

    message, sample = d1.freed(), otrk.opentrackio()

    assert (message.position, message.angles) == ([1, 2, 0.5], [30, 0, 0])
    assert (sample.position, sample.angles) == ([1, 2, 0.5], [-30, 0, 0])


def test_overflow_is_clamped_counted_and_logged_once(serve, scene, listen, connect):
    receiver = listen()
    ring = {"zoom__wide_count": 0x555, "zoom__tight_count": 0xFFF, "zoom__tight_fov": 10}
    server = serve(
        scene(still("tv", (500, 3, 200), fov=5), freed("a", receiver.address, focus=7, **ring))
    )

    message = [receiver.freed() for _ in range(5)][-1]
    samples = scrape(http := connect(server, HttpClient))
    http.close()
    server.stop()

    assert message.raw[11:26] == bytes.fromhex("7FFFFF 800000 02EE00 000FFF 000007")
    for field in ("position", "zoom"):
        clamped = samples[metric("clamped_total", "a", f',field="{field}"')]
        assert clamped == samples[metric("samples_total", "a")] >= 5
    assert server.stderr.text.count("clamped the position (500, -200, 3)") == 1
    assert server.stderr.text.count("clamped a field of view of 5 deg") == 1
    page = (REPOSITORY / "docs" / "studio.md").read_text()
    for name in samples:
        assert not name.startswith("output_") or f"`camrig_{name.split('{')[0]}" in page


@pytest.mark.parametrize(("own", "is_named"), [("final", True), ("main", False)])
def test_a_token_is_shown_only_its_own_rooms_outputs(serve, scene, listen, connect, own, is_named):
    path = scene(table("room", name="final"), still("tv"), freed("a", listen().address))
    desk = {"role": "operator", "token": TOKENS["operator"], "rooms": [own]}
    server = serve(path, "--tokens", write_tokens(path.with_name("tokens.toml"), desk=desk))
    bearer = {"Authorization": f"Bearer {TOKENS['operator']}", "Forwarded": "for=192.0.2.1"}

    page = connect(server, HttpClient).fetch("/metrics", bearer)

    assert (page.status, b'{room="final",output="a"}' in page.body) == (200, is_named)


def test_lower_rates_are_evenly_spaced_in_motion_stamps_and_timecode(serve, scene, listen):
    keys = "{position = [0, 0, 0], yaw = 0, easing = 'linear'}, {position = [600, 0, 0], yaw = 0"
    rates = [(None, 60, 1), (50, 50, 1), (59.94, 60000, 1001), ("24000/1001", 24000, 1001)]
    receivers = [listen() for _ in rates]
    began = time.clock_gettime(time.CLOCK_TAI)
    serve(
        scene(
            f"[cameras.tv]\nrig = 'keyframes'\nstart = -1\nkeys = [{keys}, time = 100}}]\n",
            *(
                opentrackio(n, to=receivers[n].address, **({"rate": rate} if rate else {}))
                for n, (rate, _, _) in enumerate(rates)
            ),
        )
    )

    for receiver, (_, num, denom) in zip(receivers, rates, strict=True):
        nominal = round(num / denom)
        samples = [receiver.opentrackio() for _ in range(nominal + 2)]
        timings = [sample.body["timing"] for sample in samples]
        assert [sample.sequence for sample in samples] == list(range(1, nominal + 3))
        assert [timing["sequenceNumber"] for timing in timings] == list(range(nominal + 2))
        assert len({sample.body["sampleId"] for sample in samples}) == len(samples)
        assert began < samples[0].time < samples[-1].time < time.clock_gettime(time.CLOCK_TAI)
        # On a machine so busy that the server skips ticks, the camera cuts.
        steps = [(a, b) for a, b in pairwise(samples) if a.body["custom"] == b.body["custom"]]
        statics = [n for n, sample in enumerate(samples) if "static" in sample.body]
        assert statics == [0, nominal] or nominal / 2 < len(steps) <= nominal
        for before, after in steps:
            assert after.time - before.time == approx(denom / num, abs=2e-6)
            assert after.position[0] - before.position[0] == approx(6 * denom / num, abs=2e-6)
        for sample, timing in zip(samples, timings, strict=True):
            code = timing["timecode"]
            assert code["frameRate"] == timing["sampleRate"] == {"num": num, "denom": denom}
            assert 0 <= code["frames"] < nominal
            seconds = (code["hours"] * 60 + code["minutes"]) * 60 + code["seconds"]
            into_frame = sample.time % 86400 * num / denom - (seconds * nominal + code["frames"])
            assert -1e-3 < into_frame < 1 + 1e-3


def test_an_opentrackio_sample_has_its_fields_and_fits_one_datagram(serve, scene, listen):
    label, given = '"\\' * 64, "6BA7B810-9DAD-11D1-80B4-00C04FD430C8"
    usual, longest = listen(), listen()
    most = {"source_number": 200, "rate": 59.94, "scale": 1000, "sensor": [123.456, 123.456]}
    serve(
        scene(
            still("tv", fov=90),
            still(json.dumps(label), (-1e9, -1e9, 1e9), -179, -89, 179, fov=179),
            opentrackio("a", to=usual.address),
            opentrackio("b", label, to=longest.address, source_id=given, **most),
        )
    )

    body, long = usual.opentrackio().body, longest.opentrackio()

    assert body["protocol"] == {"name": "OpenTrackIO", "version": [1, 0, 1]}
    assert body["sourceId"] == uuid.uuid5(uuid.NAMESPACE_URL, "camrig:main/a").urn
    assert body["sampleId"] == uuid.UUID(body["sampleId"], version=4).urn
    assert (body["sourceNumber"], body["timing"]["mode"]) == (1, "internal")
    assert (body["tracker"]["status"], body["transforms"][0]["id"]) == ("Tracking", "Camera")
    assert body["lens"] == {"pinholeFocalLength": 10.125}
    camera = body["static"]["camera"]
    assert camera["activeSensorPhysicalDimensions"] == {"width": 36, "height": 20.25}
    assert (camera["label"], camera["captureFrameRate"]) == ("tv", {"num": 60, "denom": 1})
    assert long.body["static"]["camera"]["label"] == label
    assert long.body["sourceId"] == uuid.UUID(given).urn
    # An Ethernet frame, less IPv6's and UDP's headers, less room for counters to grow.
    assert len(long.raw) <= 1500 - 40 - 8 - 30


def test_a_cut_between_two_ticks_is_not_blended(serve, scene, listen, connect):
    receiver = listen()
    client = connect(serve(scene(opentrackio("a", to=receiver.address, rate=59)))).hello()
    places = []

    for x in range(0, 60, 10):
        keys = [{"position": [x, 0, 0], "yaw": 0}]
        client.set_camera("tv", "keyframes", keys=keys, **{"transition.style": "cut"})
        while not places or places[-1][0] != x:
            sample = receiver.opentrackio()
            places.append((sample.position[0], sample.body["custom"]["cut"]))

    assert len(set(places)) == len({cut for _, cut in places}) == 6


def test_an_output_waits_for_its_rooms_own_camera(guarded, join, scene, listen, connect):
    receiver = listen()
    server = guarded(scene(table("room", spectator_cameras=1), freed("a", receiver.address)))
    http, operator = connect(server, HttpClient), join(server, "operator")
    server.stderr.wait_for("output 'a' of room 'main' is waiting: .*'tv'")

    for other in (join(server, "spectator"), join(server, "operator", room="other")):
        other.set_camera("tv", "fly")
        other.ok(subscribe={"cameras": ["tv"]})
        other.ticks(3)
    assert receiver.unread() == []

    for x in (1, 2):
        operator.set_camera("tv", "keyframes", keys=[{"position": [x, 0, 0], "yaw": 0}])
        assert receiver.freed().position == [x, 0, 0]
        operator.ok(removeCamera={"name": "tv"})
        receiver.unread()
        removed_at = int(operator.describe()["tick"])
        while int(operator.describe()["tick"]) < removed_at + 3:
            time.sleep(0.02)
        assert receiver.unread() == []
    assert http.fetch("/readyz").status == 200


def test_a_bake_ignores_outputs_and_says_so(scene, listen):
    receiver = listen()
    bake = ("bake", "--duration", 0.1, "--out", "-", "--scene")

    plain = run(*bake, scene(still("tv")))
    baked = run(*bake, scene(still("tv"), freed("a", receiver.address)))

    assert (baked.returncode, baked.stdout) == (0, plain.stdout)
    assert "[outputs] are ignored" in baked.stderr
    assert "outputs" not in plain.stderr
    assert receiver.unread() == []


@in_namespace
def test_every_kind_of_destination(serve, scene, listen, connect):
    group = listen("239.135.1.14", 55555)
    membership = socket.inet_aton("239.135.1.14") + socket.inet_aton("127.0.0.1")
    group.socket.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)
    group.socket.setsockopt(socket.IPPROTO_IP, 12, 1)  # IP_RECVTTL
    v6, named, everyone = listen(V6), listen(), listen("127.255.255.255")
    server = serve(
        scene(
            still("tv", (1, 0, 0)),
            freed("refused", f"{V4}:40000"),
            freed("unrouted", "198.51.100.7:40000"),
            opentrackio("group", source_number=14, interface=V4, ttl=5),
            freed("v6", v6.address),
            freed("named", f"udp://localhost:{named.port}"),
            freed("everyone", everyone.address),
        )
    )
    client = connect(server).hello()
    client.ok(subscribe={"all": True})

    raw, [(_, _, ttl)], _, _ = group.socket.recvmsg(2000, 64)
    assert decode_opentrackio(raw).body["sourceNumber"] == 14
    assert int.from_bytes(ttl, sys.byteorder) == 5
    assert [each.freed().position for each in (v6, named, everyone)] == [[1, 0, 0]] * 3
    assert_every_tick(client.ticks(10), server)
    samples = scrape(http := connect(server, HttpClient))
    sent = samples[metric("samples_total", "v6")]
    assert samples[metric("errors_total", "v6")] == 0
    assert samples[metric("samples_total", "refused")] == sent
    assert samples[metric("errors_total", "refused")] > 0
    assert samples[metric("samples_total", "unrouted")] == 0
    assert samples[metric("errors_total", "unrouted")] == sent
    assert listen(V4, 40000).freed().position == [1, 0, 0]
    http.close()
    client.close()
    server.stop()
    assert server.stderr.text.count(f"not reaching {V4}:40000: Connection refused") == 1
    assert server.stderr.text.count("not reaching 198.51.100.7:40000: Network is unreach") == 1

    for tables, cause in [
        ([freed("a", "nowhere.invalid:9")], ":1: outputs.a: cannot find the address of 'nowhere"),
        ([opentrackio("a", interface="eth9")], ":1: outputs.a: this machine has no interface"),
        ([freed("a", named.address, ttl=2)], ":1: outputs.a: ttl is only for multicast"),
        (
            [freed("a", named.address), freed("b", f"localhost:{named.port}")],
            ":5: outputs.b: has the destination and camera_id of ",
        ),
    ]:
        refused = run("serve", scene(*tables), "--port", 0)
        assert (refused.returncode, f"scene.toml{cause}" in refused.stderr) == (1, True), refused

    d1, otrk = listen("127.0.0.1", 40000), listen("127.0.0.1", 55555)
    serve(EXAMPLE)
    assert d1.freed().position == approx(otrk.opentrackio().position, abs=1e-4)
