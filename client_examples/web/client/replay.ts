import type { Connection } from "./connection";
import type { Playback, Timeline } from "./gen/camrig/v1/camrig_pb";

/** At most one of the fields. */
type OneOf<Fields> = {
  [Given in keyof Fields]: Partial<
    Pick<Fields, Given> & Record<Exclude<keyof Fields, Given>, never>
  >;
}[keyof Fields];

/** The fields of `SetPlayhead` in camrig.proto. */
export type PlayheadChange = OneOf<{ time: number; sourceTime: number; back: number }> & {
  speed?: number;
  duration?: number;
};

/** The fields of `SetPlayback` in camrig.proto. */
export type PlaybackChange = OneOf<{ time: number; step: number }> & {
  paused?: boolean;
  speed?: number;
  loop?: boolean;
};

/** The one field that is given, as a `oneof`. The wire would silently keep one of two. */
function destination<Name extends string>(
  change: Partial<Record<NoInfer<Name>, number>>,
  names: Name[],
): { case: Name; value: number } | undefined {
  const given = names.flatMap((name) => {
    const value = change[name];
    return value === undefined ? [] : [{ case: name, value }];
  });
  if (given.length > 1) {
    throw new TypeError(`give only one of ${given.map((each) => each.case).join(" and ")}`);
  }
  return given[0];
}

export async function sendPlayhead(
  connection: Connection,
  camera: string,
  change: PlayheadChange,
): Promise<void> {
  const { speed, duration } = change;
  const to = destination(change, ["time", "sourceTime", "back"]);
  await connection.request({ case: "setPlayhead", value: { camera, to, speed, duration } });
}

export async function sendPlayback(
  connection: Connection,
  change: PlaybackChange,
): Promise<Playback> {
  const { paused, speed, loop } = change;
  const to = destination(change, ["time", "step"]);
  return await connection.ask(
    { case: "setPlayback", value: { paused, to, speed, loop } },
    "playback",
  );
}

/** Joins as many replies as the timeline takes. */
export async function fetchTimeline(
  connection: Connection,
  camera: string,
  from: number | undefined,
): Promise<Timeline> {
  const whole = await connection.ask({ case: "getTimeline", value: { camera, from } }, "timeline");
  while (whole.moreFrom !== undefined) {
    const value = { camera, from: whole.moreFrom };
    const { cuts, events, end, moreFrom } = await connection.ask(
      { case: "getTimeline", value },
      "timeline",
    );
    whole.cuts.push(...cuts);
    whole.events.push(...events);
    whole.end = end;
    whole.moreFrom = moreFrom;
  }
  return whole;
}
