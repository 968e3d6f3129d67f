/** A square of 2 n² triangles, from 0 to 1 each way, put in the world by `place`. */
export function grid(n: number, place: (u: number, v: number) => number[]) {
  const vertices = Array.from({ length: (n + 1) ** 2 }, (_, i) =>
    place((i % (n + 1)) / n, Math.floor(i / (n + 1)) / n),
  ).flat();
  const triangles = Array.from({ length: n * n }, (_, cell) => {
    const a = cell + Math.floor(cell / n);
    return [a, a + 1, a + n + 1, a + 1, a + n + 2, a + n + 1];
  }).flat();
  return { vertices, triangles };
}
