## A game loop that makes the calls that a test sends it, and reports back.
extends Node

const Client = preload("camrig/client.gd")
const Compat = preload("camrig/compat.gd")
const Connection = preload("camrig/connection.gd")
const JsonWriter = preload("camrig/json_writer.gd")

var test = Connection.new("127.0.0.1", int(OS.get_environment("PUPPET_PORT")))
var client = Client.new()
var skipped = 0.0
var frames = []


func _ready():
	add_child(client)
	client.set_process(false)
	listen(client, "state_changed")
	listen(client, "stale_changed")
	listen(client, "connected")
	listen(client, "frame_received")
	listen(client, "error_received")


func _process(_delta):
	for line in test.poll():
		var command = Compat.parse_json(line)
		tell("returned", obey(command["call"], command))
	if test.failure != "":
		get_tree().quit()
	client.poll(Compat.seconds() + skipped)


func listen(source, signal_name):
	if Engine.get_version_info().major == 3:
		source.connect(signal_name, self, "on_" + signal_name)
	else:
		source.connect(signal_name, get("on_" + signal_name))


func tell(kind, value):
	test.send(JsonWriter.write([kind, value]))


func on_state_changed(state):
	if state != Client.State.CONNECTING:
		tell("state", Client.State.keys()[state].to_lower())


func on_stale_changed(stale):
	tell("stale", stale)


func on_connected():
	tell("connected", client.tick_rate)


func on_frame_received(frame):
	var earlier = frame.get("earlier", []).size()
	frames.append({"tick": frame.tick, "time": frame.poses[0].time, "earlier": earlier})


func on_error_received(error):
	tell("error", error)


func on_done(reply):
	var answer = null
	for key in ["description", "playback", "timeline", "recording", "error"]:
		answer = reply.get(key, answer)
	tell("done", answer)


func obey(method, with):
	match method:
		"connect":
			client.connect_to_server(with.host, int(with.port), with.options)
		"close":
			client.close()
		"skip":
			skipped += with.seconds
		"send_targets":
			for update in with.updates:
				update.position = vector(update.position)
			client.send_targets(with.updates, with.get("time"))
		"send_event":
			var options = without(with, ["call", "kind", "subject", "other"])
			client.send_event(with.kind, with.get("subject", ""), with.get("other", ""), options)
		"set_obstacle":
			with.obstacle.position = vector(with.obstacle.position)
			client.set_obstacle(with.obstacle, with.get("time"))
		"drive":
			drive(client.controls(with.get("camera", ""), with.get("target", "")), with)
		"sample":
			return report(client.sample(with.name))
		"frames":
			var taken = frames
			frames = []
			return taken
		"welcome":
			var role = client.role.to_lower()
			return [role, client.spectator_delay, client.spectator_cameras, client.idle_time]
		"status":
			var cause = client.stale_cause
			return {"id": client.id, "failure": client.failure, "stale": client.stale, "cause": cause}
		_:
			var request = ask(method, with)
			if not with.get("unheard"):
				listen(request, "done")
	return null


func ask(method, with):
	match method:
		"set_camera":
			return client.set_camera(with.name, with.rig, with.params, with.get("cut", false))
		"set_target":
			return client.set_target(with.name, with.mover, with.params)
		"take":
			return client.take(with.name, with.camera, with.blend)
		"set_level":
			return set_level(with.vertices, with.triangles)
		"subscribe":
			return client.subscribe(with.cameras, without(with, ["call", "cameras", "unheard"]))
		"describe", "start_recording", "stop_recording", "get_recording":
			return client.call(method)
		"set_playhead":
			return client.set_playhead(with.camera, without(with, ["call", "camera"]))
		"go_live":
			return client.go_live(with.camera)
		"set_playback":
			return client.set_playback(without(with, ["call"]))
		"get_timeline":
			return client.get_timeline(with.get("camera", ""), with.get("from_time", -INF))
		"save_recording":
			return client.save_recording(with.get("seconds"))
	return client.call(method, with.name)


func without(fields, keys):
	var rest = fields.duplicate()
	for key in keys:
		rest.erase(key)
	return rest


func set_level(points, triangles):
	var vertices = []
	for point in points:
		vertices.append(vector(point))
	var corners = []
	for triangle in triangles:
		for index in triangle:
			corners.append(int(index))
	var is_faces = corners == range(vertices.size())
	return client.set_level(vertices) if is_faces else client.set_level(vertices, corners)


func drive(controls, with):
	var look = vector(with.get("look", [0, 0]) + [0])
	controls.look(look.x, look.y)
	controls.roll(with.get("roll", 0))
	controls.zoom(with.get("zoom", 0))
	controls.callv("pan", with.get("pan", [0, 0]))
	controls.callv("move", with.get("move", []))
	controls.send()


func vector(numbers):
	return Vector3(NAN if numbers[0] is String else numbers[0], numbers[1], numbers[2])


# From the typed fields, so that those are what is tested.
func report(pose):
	if pose == null:
		return null
	var fields = {"sourceTime": pose.source_time, "inputSequence": pose.input_sequence}
	for key in ["camera", "position", "orientation", "fov", "cut", "status", "driver", "direction"]:
		fields[key] = pose.get(key)
	for key in ["time", "rate", "replay", "extrapolated"]:
		fields[key] = pose.get(key)
	fields["targets"] = []
	for key in pose.targets:
		var target = pose.targets[key]
		fields.targets.append(
			{"name": key, "position": target.position, "orientation": target.orientation}
		)
	fields["obstacles"] = []
	for key in pose.obstacles:
		var obstacle = {"name": key}
		for field in ["shape", "position", "orientation", "size", "radius", "height"]:
			obstacle[field] = pose.obstacles[key].get(field)
		fields.obstacles.append(obstacle)
	return fields
