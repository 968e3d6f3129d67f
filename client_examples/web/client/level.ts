import type { Connection } from "./connection";
import { ConnectionError, ServerError } from "./errors";
import type { LevelPart } from "./gen/camrig/v1/camrig_pb";

/** As `Mesh` in camrig.proto: x, y and z of each vertex, and three vertex numbers a triangle. */
export interface Triangles {
  vertices: ArrayLike<number>;
  triangles: ArrayLike<number>;
}

export interface Level {
  /** As `Description.level`. */
  id: bigint;
  vertices: number[];
  triangles: number[];
}

/** Even if no two of them share a vertex, this many fit in a message. */
const TRIANGLES_PER_MESSAGE = 4000;
/** Ample for the server, which answers nothing else from this client meanwhile. */
const INDEXING_SECONDS_PER_TRIANGLE = 20e-6;
/** Parts asked for at once, so that a large level does not take a round trip for each. */
const PARTS_IN_FLIGHT = 8;

/** Some of a mesh's triangles, with only the vertices that they use. */
function partOf({ vertices, triangles }: Triangles, first: number, end: number) {
  const part = { vertices: [] as number[], triangles: [] as number[] };
  const renumbered = new Map<number, number>();
  for (let corner = first; corner < end; corner++) {
    const vertex = triangles[corner] ?? 0;
    if (!renumbered.has(vertex)) {
      renumbered.set(vertex, renumbered.size);
      part.vertices.push(...[0, 1, 2].map((axis) => vertices[3 * vertex + axis] ?? Number.NaN));
    }
    part.triangles.push(renumbered.get(vertex) ?? 0);
  }
  return part;
}

/** Before any part is sent: splitting would hide these faults, or change their numbers. */
function check({ vertices, triangles }: Triangles): void {
  if (vertices.length % 3 !== 0 || triangles.length % 3 !== 0) {
    throw new RangeError("a level needs three numbers for each vertex and for each triangle");
  }
  const count = vertices.length / 3;
  if (count > 0 && triangles.length === 0) {
    throw new RangeError(
      "triangles are missing, though there are vertices; to remove the level, send neither",
    );
  }
  for (let corner = 0; corner < triangles.length; corner++) {
    const vertex = triangles[corner] ?? Number.NaN;
    if (!Number.isInteger(vertex) || vertex < 0 || vertex >= count) {
      throw new RangeError(`a triangle has vertex ${vertex}, but there are ${count} vertices`);
    }
  }
}

export async function sendLevel(connection: Connection, level: Triangles): Promise<void> {
  check(level);
  const corners = level.triangles.length;
  let first = 0;
  do {
    const end = Math.min(first + 3 * TRIANGLES_PER_MESSAGE, corners);
    const value = { mesh: partOf(level, first, end), more: end < corners };
    if (!value.more) {
      connection.expectSilence((corners / 3) * INDEXING_SECONDS_PER_TRIANGLE);
    }
    await connection.request({ case: "setLevel", value });
    first = end;
  } while (first < corners);
}

async function fetchPart(connection: Connection, part: number): Promise<LevelPart> {
  const reply = await connection.request({ case: "getLevel", value: { part } });
  if (reply.case !== "levelPart") {
    throw new ConnectionError(`the server answered getLevel with ${reply.case}`);
  }
  return reply.value;
}

function append(level: Level, { mesh }: LevelPart): void {
  const before = level.vertices.length / 3;
  for (const coordinate of mesh?.vertices ?? []) {
    level.vertices.push(coordinate);
  }
  for (const vertex of mesh?.triangles ?? []) {
    level.triangles.push(before + vertex);
  }
}

/** Nothing if the level is replaced on the way. */
async function fetchRest(connection: Connection, first: LevelPart): Promise<Level | undefined> {
  const level: Level = { id: first.level, vertices: [], triangles: [] };
  append(level, first);
  for (let next = 1; next < first.parts; next += PARTS_IN_FLIGHT) {
    const length = Math.min(PARTS_IN_FLIGHT, first.parts - next);
    const asked = Array.from({ length }, (_, i) => fetchPart(connection, next + i));
    for (const part of await Promise.all(asked)) {
      if (part.level !== level.id) {
        return undefined;
      }
      append(level, part);
    }
  }
  return level;
}

export async function fetchLevel(connection: Connection): Promise<Level | undefined> {
  for (;;) {
    const first = await fetchPart(connection, 0);
    if (first.parts === 0) {
      return undefined;
    }
    const level = await fetchRest(connection, first).catch((error: unknown) => {
      // A smaller level has taken its place, and has no such part.
      if (error instanceof ServerError && error.field === "part") {
        return undefined;
      }
      throw error;
    });
    if (level) {
      return level;
    }
  }
}
