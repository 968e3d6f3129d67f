"""Seeded shooter rounds: two teams of five roam a grid of streets, and eight of them fall."""

import itertools
import math
import random

RATE = 8
SECONDS = 150  # At most: a round ends soon after its last kill.
KILLS = 8
BLOCK = 14  # From one street's middle to the next, in metres.
STREETS = 6
HALF_STREET = 2.5


def roam(rng, corner):
    """A player's (x, z, yaw) at each sample: it runs from corner to corner, and sometimes waits."""
    lane = [rng.uniform(-1.5, 1.5) for _ in range(2)]
    samples = []
    while len(samples) <= SECONDS * RATE:
        dx, dz = rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
        if not (0 <= corner[0] + dx < STREETS and 0 <= corner[1] + dz < STREETS):
            continue
        steps = round(BLOCK / rng.uniform(3, 6) * RATE)
        waits = rng.choice([0, 0, rng.randrange(4 * RATE)])
        for step in range(steps + waits):
            share = min(step / steps, 1)
            x, z = (corner[0] + dx * share) * BLOCK, (corner[1] + dz * share) * BLOCK
            samples.append([x + lane[0], z + lane[1], math.degrees(math.atan2(-dx, -dz))])
        corner = (corner[0] + dx, corner[1] + dz)
    return samples[: SECONDS * RATE + 1]


def share_a_street(one, other):
    def street(value):
        number = round(value / BLOCK)
        return number if abs(value - number * BLOCK) < HALF_STREET else math.nan

    return street(one[0]) == street(other[0]) or street(one[1]) == street(other[1])


def fight(rng, players, walled):
    """Returns the kills. They come 0.3 to 5 s apart, anywhere that two foes are 5 to 40 m apart."""
    kills = []
    sample = 10 * RATE
    while len(kills) < KILLS and sample < (SECONDS - 3) * RATE:
        alive = [name for name, samples in players.items() if len(samples) > sample + 1]
        duels = [
            (one, other)
            for one, other in itertools.permutations(alive, 2)
            if one[0] != other[0]
            and sum(name[0] == other[0] for name in alive) > 1
            and 5 < math.dist(players[one][sample][:2], players[other][sample][:2]) < 40
            and (not walled or share_a_street(players[one][sample], players[other][sample]))
        ]
        if not duels:
            sample += 1
            continue
        killer, victim = rng.choice(duels)
        for aiming in range(sample - RATE, sample + 1):
            (x, z, _), (to_x, to_z, _) = players[killer][aiming], players[victim][aiming]
            players[killer][aiming][2] = math.degrees(math.atan2(x - to_x, z - to_z))
        del players[victim][sample + 1 :]
        kills.append((sample / RATE, killer, victim))
        sample += math.ceil(rng.uniform(0.3, 5) * RATE)
    for samples in players.values():
        del samples[sample + 3 * RATE :]
    return kills


def write_blocks(path):
    """The ground, and a building 5 m high between every four corners."""
    lines = [f"v {x} 0 {z}" for x, z in [(-60, -60), (130, -60), (130, 130), (-60, 130)]]
    lines.append("f -4 -3 -2 -1")
    for column, row in itertools.product(range(STREETS - 1), repeat=2):
        x0, z0 = column * BLOCK + HALF_STREET, row * BLOCK + HALF_STREET
        x1, z1 = x0 + BLOCK - 2 * HALF_STREET, z0 + BLOCK - 2 * HALF_STREET
        lines += [
            f"v {x} {y} {z}" for y in (0, 5) for x, z in [(x0, z0), (x1, z0), (x1, z1), (x0, z1)]
        ]
        lines += [
            "f -8 -7 -3 -4",
            "f -7 -6 -2 -3",
            "f -6 -5 -1 -2",
            "f -5 -8 -4 -1",
            "f -4 -3 -2 -1",
        ]
    path.write_text("\n".join(lines) + "\n")


def write_match(folder, seed, walled=False):
    """Returns the arguments that name its tracks, its events and any level."""
    rng = random.Random(seed)
    players = {
        f"{team}{number}": roam(rng, (start, number))
        for team, start in [("r", 1), ("b", STREETS - 2)]
        for number in range(5)
    }
    kills = fight(rng, players, walled)
    tracks, events, level = folder / "match.csv", folder / "kills.csv", folder / "town.obj"
    rows = [
        f"{sample / RATE},{name},{x:.3f},0,{z:.3f},{yaw:.1f}"
        for name, samples in players.items()
        for sample, (x, z, yaw) in enumerate(samples)
    ]
    tracks.write_text("\n".join(["time,id,x,y,z,yaw", *rows]) + "\n")
    rows = [f"{time},kill,{killer},{victim}" for time, killer, victim in kills]
    events.write_text("\n".join(["time,kind,subject,other", *rows]) + "\n")
    if walled:
        write_blocks(level)
    return [tracks, "--events", events, *(["--level", level] if walled else [])]
