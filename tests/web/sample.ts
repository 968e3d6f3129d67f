/** Prints the sampler's result for each sample step of the vectors file that is named. */

import { readFileSync } from "node:fs";
import { fromJson } from "@bufbuild/protobuf";
import { Sampler } from "../../client_examples/web/client";
import { FrameSchema } from "../../client_examples/web/client/gen/camrig/v1/camrig_pb";

for (const { tickRate, buffer, steps } of JSON.parse(readFileSync(process.argv[2], "utf8")).cases) {
  const sampler = new Sampler(tickRate, buffer);
  for (const step of steps) {
    if (step.frame) {
      sampler.add(fromJson(FrameSchema, step.frame), step.arrival);
    } else if (step.pace) {
      sampler.pace(step.pace, step.arrival);
    } else {
      console.log(JSON.stringify(sampler.sample(step.camera, step.now) ?? null));
    }
  }
}
