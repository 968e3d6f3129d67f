"""What each client library must do for replay, through a real server.

`game` and `observer` are as in client_scenarios.py. Here `ask` also returns a request's answer.
"""

import time
from itertools import pairwise

from pytest import approx

from processes import PATIENCE, run
from tables import write_track

TICK = 1 / 60
HERO_SPEED = 2
LOG_SECONDS = 6
# More than one reply holds. Three share each instant, so that a page would end among them.
LOG_EVENTS = 4500
RIGID = {"target": "hero", "offset": [0, 5, 10], "smoothing": 0, "delay": 0}

LOG_SCENE = """
[cameras.tv]
rig = "follow"
target = "hero"
offset = [0, 5, 10]
smoothing = 0
delay = 0

[cameras.programme]
rig = "director"
sources = ["tv"]
own_shots = false
delay = 0
"""


def bake_log(folder):
    """`hero` goes along +X, filmed by `tv` and `programme`. The events are n0, n1 and on."""
    track = write_track(folder / "line.csv", LOG_SECONDS, hero=lambda t: (HERO_SPEED * t, 0, 0))
    scene, events, log = (folder / name for name in ("scene.toml", "events.csv", "line.mcap"))
    scene.write_text(LOG_SCENE)
    rows = (f"{1 + (n // 3) / 307},n{n},hero,,0\n" for n in range(LOG_EVENTS))
    events.write_text("time,kind,subject,other,priority\n" + "".join(rows))
    baked = run("bake", track, "--scene", scene, "--events", events, "--out", log)
    assert baked.returncode == 0, baked.stderr
    return log


def film_live(observer):
    """Gives the room over a second of `hero` going along +X, filmed by `tv`, and a goal.

    Returns the poses up to the goal, and those from then on.
    """
    path = {"points": [[0, 0, 0], [1000, 0, 0]], "speed": HERO_SPEED}
    observer.ok(setTarget={"name": "hero", "mover": "path", "params": path})
    observer.ok(targets={"time": 7000, "updates": [{"name": "flag", "position": [0, 0, 9]}]})
    observer.set_camera("tv", "follow", **RIGID)
    observer.ok(subscribe={"cameras": ["tv"]})
    before = [observer.pose() for _ in range(round(1.25 / TICK))]
    goal = {"kind": "goal", "subject": "hero", "other": "flag", "priority": 2, "impulse": 0.001}
    observer.ok(event=goal | {"position": [1, 2, 3]})
    return before, [observer.pose() for _ in range(round(0.3 / TICK))]


def set_up_live(observer):
    """The last pose of `film_live`."""
    return film_live(observer)[1][-1]


def without_a_stall(observer, step):
    """Repeats `step` until no tick is skipped meanwhile. Returns its result, and the frames.

    A stall cuts every camera, and can pass over a whole short replay.
    """
    deadline = time.monotonic() + PATIENCE
    while True:
        frames = observer.catch_up()[-1:]
        result = step()
        frames += observer.catch_up()
        if int(frames[-1]["tick"]) - int(frames[0]["tick"]) == len(frames) - 1:
            return result, frames
        assert time.monotonic() < deadline, "the server keeps stalling"


def check_short_replay(observer, go_back):
    """`go_back` starts a replay from 1 s back, which ends by itself."""
    _, frames = without_a_stall(observer, go_back)
    # The tail of an earlier try may come first, and this one begins with a cut.
    first = next(
        frame
        for previous, frame in pairwise(frames)
        if frame["poses"][0]["replay"] and frame["poses"][0]["cut"] != previous["poses"][0]["cut"]
    )
    assert int(first["tick"]) * TICK - first["poses"][0]["time"] == approx(1, abs=3 * TICK)
    observer.pose(lambda pose: not pose["replay"])


def check_instant_replay(game, observer):
    before_goal, after_goal = film_live(observer)
    # A mover loses the time of a stall, so a replay is compared with what was shown live.
    live = before_goal + after_goal
    earlier, later = live[-60], live[-30]
    assert game.ask("subscribe", cameras=["tv"], targets=True) is None

    def replayed(where):
        pose = game.pose(lambda pose: pose["replay"] and where(pose), "tv")
        hero = next(target for target in pose["targets"] if target["name"] == "hero")
        then = min(live, key=lambda shown: abs(shown["time"] - pose["time"]))
        assert hero["position"][0] == approx(then["position"][0], abs=0.05)
        return pose

    def move(**change):
        assert game.ask("set_playhead", camera="tv", **change) is None

    def frozen_at(then):
        return replayed(lambda pose: pose["rate"] == 0 and abs(pose["time"] - then["time"]) <= TICK)

    def freeze_and_reverse():
        move(source_time=later["sourceTime"], speed=0)
        still = frozen_at(later)
        move(speed=-0.01)
        return still, replayed(
            lambda it: it["rate"] == approx(-0.01) and it["time"] < still["time"]
        )

    before = game.pose(lambda pose: pose["rate"] == approx(1), "tv")
    assert not before["replay"]
    move(time=earlier["time"], speed=0)
    assert frozen_at(earlier)["cut"] > before["cut"]
    (frozen, reversing), _ = without_a_stall(observer, freeze_and_reverse)
    assert reversing["cut"] == frozen["cut"]
    assert game.ask("go_live", camera="tv") is None
    assert game.pose(lambda pose: not pose["replay"], "tv")["time"] > live[-1]["time"]

    # At this speed it would never catch up.
    check_short_replay(observer, lambda: move(back=1, speed=0.5, duration=0.1))

    assert game.ask("set_playhead", camera="tw", back=1)["code"] == "NOT_FOUND"
    assert game.ask("set_playhead", camera="tv", back=1, time=1)["code"] == "INVALID_ARGUMENT"
    assert game.ask("set_playback", paused=True)["code"] == "FAILED_PRECONDITION"

    timeline = game.ask("get_timeline")
    (goal,) = timeline["events"]
    assert timeline["start"] < before_goal[-1]["time"] <= goal["time"] < timeline["end"]
    assert (goal["kind"], goal["subject"], goal["other"]) == ("goal", "hero", "flag")
    assert (goal["priority"], goal["impulse"], goal["position"]) == (2, 0.001, [1, 2, 3])
    assert timeline.get("unixTime") is None
    assert game.ask("get_timeline", camera="tw")["code"] == "NOT_FOUND"


def check_recording(game, folder):
    """The server has `--record FOLDER --record-on-request`."""
    assert game.ask("get_recording") == {"active": False, "file": "", "fault": "", "gaps": 0}
    saved = game.ask("save_recording", seconds=1)
    assert not saved["active"]
    assert game.ask("save_recording", seconds=61)["field"] == "seconds"
    started = game.ask("start_recording")
    assert started["active"]
    assert game.ask("get_recording") == started
    assert game.ask("stop_recording") == started | {"active": False}

    names = {saved["file"], started["file"], game.ask("save_recording")["file"]}
    assert len(names) == 3
    assert {path.name for path in folder.iterdir()} == names


def check_playback(game, observer):
    """The server plays `bake_log`'s log, paused."""
    state = game.ask("set_playback")
    start, end = state["start"], state["end"]
    assert state == observer.describe()["playback"]
    assert (state["paused"], end - start) == (True, approx(LOG_SECONDS, abs=0.5))
    assert game.ask("subscribe", cameras=["tv"]) is None

    def shown(where):
        pose = game.pose(where, "tv")
        assert pose["position"][0] == approx(HERO_SPEED * pose["time"], abs=1e-3)
        return pose

    def paused_at(instant):
        return shown(lambda pose: pose["rate"] == 0 and pose["time"] == approx(instant, abs=1e-6))

    assert game.ask("set_playback", time=4) == state | {"time": approx(4)}
    later = paused_at(4)
    assert game.ask("set_playback", time=2)["time"] == approx(2)
    assert paused_at(2)["cut"] > later["cut"]
    assert game.ask("set_playback", step=-3)["time"] == approx(2 - 3 * TICK)
    paused_at(2 - 3 * TICK)
    playing = game.ask("set_playback", paused=False, speed=0.125, loop=True)
    assert (playing["paused"], playing["speed"], playing["loop"]) == (False, 0.125, True)
    shown(lambda pose: pose["rate"] == approx(0.125) and pose["time"] > 2 - 2.5 * TICK)
    assert game.ask("set_playback", loop=False)["loop"] is False
    assert game.ask("set_playback", speed=0)["field"] == "speed"
    assert game.ask("set_playback", time=1, step=1)["code"] == "INVALID_ARGUMENT"

    assert "moreFrom" in observer.ask(getTimeline={})["timeline"]
    timeline = game.ask("get_timeline", camera="programme")
    assert [event["kind"] for event in timeline["events"]] == [f"n{n}" for n in range(LOG_EVENTS)]
    assert [cut["direction"]["source"] for cut in timeline["cuts"]] == ["tv"]
    assert timeline["gaps"] == []
    assert timeline.get("unixTime") is None
    assert "moreFrom" not in timeline

    # From an event's own time on includes it.
    exact = observer.ask(getTimeline={"from": end - 0.5})["timeline"]["events"]
    for first in range(LOG_EVENTS - 12, LOG_EVENTS, 3):
        rest = game.ask("get_timeline", from_time=exact[first - LOG_EVENTS]["time"])
        assert rest["events"][0]["kind"] == f"n{first}"


def check_clocks(game, recorded):
    """The server plays the `recorded` fixture's log, which unlike a bake's has both clocks."""
    assert game.ask("get_timeline")["unixTime"] == approx(recorded.unix_time, abs=PATIENCE)
    assert game.ask("subscribe", cameras=["tv"]) is None
    assert game.ask("set_playback", time=recorded.pose["time"])["paused"]
    pose = game.pose(lambda pose: pose["time"] == approx(recorded.pose["time"]), "tv")
    assert pose["sourceTime"] == approx(recorded.pose["sourceTime"], abs=1e-5)
