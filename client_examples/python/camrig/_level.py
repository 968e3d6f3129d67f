"""Divides a level into parts that each fit a message (docs/writing-a-client.md)."""

from collections.abc import Iterator, Sequence

from camrig.v1 import camrig_pb2 as pb

_TRIANGLES_IN_PART = 4000

# The last reply waits for the server to index the level.
INDEXING_SECONDS_PER_TRIANGLE = 20e-6

# The server refuses this part, which makes it drop those that it holds.
DROP_HELD_PARTS = pb.SetLevel(mesh=pb.Mesh(triangles=[0]), more=True)


def check(vertices: Sequence[Sequence[float]], triangles: Sequence[Sequence[int]]) -> None:
    for name, rows in (("vertices", vertices), ("triangles", triangles)):
        if not all(hasattr(row, "__len__") and len(row) == 3 for row in rows):
            raise ValueError(f"each of the {name} must be a sequence of three numbers")
    count = len(vertices)
    if count > 0 and len(triangles) == 0:
        raise ValueError(
            "triangles are missing, though there are vertices; to remove the level, send neither"
        )
    for triangle in triangles:
        for index in triangle:
            if not 0 <= index < count:
                raise ValueError(f"triangles has the index {index}, but there are {count} vertices")


def parts(
    vertices: Sequence[Sequence[float]], triangles: Sequence[Sequence[int]]
) -> Iterator[pb.SetLevel]:
    """Each has only the vertices that its triangles use, numbered afresh. There is at least one."""
    for start in range(0, max(len(triangles), 1), _TRIANGLES_IN_PART):
        end = start + _TRIANGLES_IN_PART
        numbers: dict[int, int] = {}
        corners = [
            numbers.setdefault(index, len(numbers))
            for triangle in triangles[start:end]
            for index in triangle
        ]
        axes = [float(axis) for index in numbers for axis in vertices[index]]
        yield pb.SetLevel(mesh=pb.Mesh(vertices=axes, triangles=corners), more=end < len(triangles))
