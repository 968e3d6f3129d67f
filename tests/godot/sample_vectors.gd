## Prints a line for each sample step in the test vectors, which vectors.gd holds as text.
extends SceneTree

const Compat = preload("camrig/compat.gd")
const JsonWriter = preload("camrig/json_writer.gd")
const Sampler = preload("camrig/sampler.gd")
const Vectors = preload("vectors.gd")


func _initialize():
	for each in Compat.parse_json(Vectors.TEXT).cases:
		var sampler = Sampler.new(each.tickRate, each.buffer)
		for step in each.steps:
			if step.has("frame"):
				sampler.add(step.frame, step.arrival)
			elif step.has("pace"):
				sampler.pace(step.pace.poseRate, step.pace.batchTime, step.pace.udp, step.arrival)
			else:
				print("result ", JsonWriter.write(sampler.sample(step.camera, step.now)))
	quit()
