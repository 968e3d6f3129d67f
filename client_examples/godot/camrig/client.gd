## A client of one room on a camrig server. Add it to the tree, and call `connect_to_server`.
## No call blocks. Its state, and most of its signals, are declared in session.gd.
extends "session.gd"

## Each frame in the protocol's JSON, those of a batch one by one. The sampler shares it, so do not
## change it.
signal frame_received(frame)

# Types have a prefix, since a `class_name` in the game would take the place of a plain name.
const CamrigControls = preload("controls.gd")
const CamrigLevelParts = preload("level_parts.gd")
const CamrigPose = preload("pose.gd")
const CamrigSampler = preload("sampler.gd")
const CamrigTimelinePages = preload("timeline_pages.gd")

const PROTOCOL_VERSION := 1
# With the longest names, this many still fit in one message.
const MAX_UPDATES_IN_MESSAGE := 1000

## Seconds by which `sample` trails the stream, to hide jitter. Set it before connecting.
var buffer: float = CamrigSampler.DEFAULT_BUFFER
## This connection's number, as a pose's `driver` gives it.
var id := 0
var tick_rate := 0
## "SPECTATOR", "FEEDER" or "OPERATOR". It and the next two may change with each connection.
var role := ""
## For a spectator: nothing that it is shown is newer than this many seconds.
var spectator_delay := 0.0
## For a spectator: how many cameras it may make. They end with the connection.
var spectator_cameras := 0

var _sampler: CamrigSampler = null
var _subscription := {}
var _controls := {}
# Each is a CamrigLevelParts and the game's request. The first is being sent.
var _levels := []
# The server may still hold parts of the last level.
var _level_unfinished := false


## `options` may have `room`, `frame`, `clock`, `token` and `tick_rate`, as Hello does. With
## `tls`, the server's certificate must be for `host`, and from an authority that Godot trusts.
## `tls_ca` is the path of a PEM file of those to trust instead, and turns `tls` on.
func connect_to_server(host: String = "127.0.0.1", port: int = 7760, options := {}) -> void:
	var hello: Dictionary = options.duplicate()
	hello.erase("tls")
	hello.erase("tls_ca")
	hello["version"] = PROTOCOL_VERSION
	_subscription = {}
	_sampler = null
	_start(host, port, options.get("tls", false), options.get("tls_ca", ""), hello)


## The pose to draw as of the last poll, or null if the camera has sent none.
func sample(camera: String) -> CamrigPose:
	var fields = _sampler.sample(camera, now) if _sampler != null else null
	return CamrigPose.new(fields) if fields != null else null


## Creates a camera, or changes only what is named. Null restores a parameter's default.
func set_camera(camera: String, rig := "", params := {}, cut := false) -> CamrigRequest:
	return _request({"setCamera": {"name": camera, "rig": rig, "params": params, "cut": cut}})


func remove_camera(camera: String) -> CamrigRequest:
	_restart_controls([camera, ""])
	return _request({"removeCamera": {"name": camera}})


## Puts `camera` on air, by a cut or a blend of that many seconds. An empty one hands back.
func take(director: String, camera := "", blend := 0.0) -> CamrigRequest:
	return set_camera(director, "", {"take": camera, "take_blend": blend})


## Creates or changes a target that the server moves.
func set_target(target: String, mover := "", params := {}) -> CamrigRequest:
	return _request({"setTarget": {"name": target, "mover": mover, "params": params}})


func remove_target(target: String) -> CamrigRequest:
	_restart_controls(["", target])
	return _request({"removeTarget": {"name": target}})


## Says where targets are at `time`, a float of seconds on the source clock. An update has `name`
## and `position`, and may have `orientation` (a Basis or a quaternion), `teleport` and `interest`.
func send_targets(updates: Array, time = null) -> void:
	var batch := []
	for index in updates.size():
		batch.append(updates[index])
		if batch.size() == MAX_UPDATES_IN_MESSAGE or index == updates.size() - 1:
			_send({"targets": {"time": time, "updates": batch}})
			batch = []


## Tells directors of what `subject` does to `other`. `options` may have `time`, `priority`,
## `impulse` and `position`, as Event does.
func send_event(kind: String, subject := "", other := "", options := {}) -> void:
	var event: Dictionary = options.duplicate()
	event["kind"] = kind
	event["subject"] = subject
	event["other"] = other
	_send({"event": event})


## Replaces the room's level, or with no vertices removes it. `triangles` has three indices into
## `vertices` for each; without it, `vertices` are as Mesh.get_faces gives them. It goes over
## several polls, and the reply comes once it is in force.
func set_level(vertices, triangles = null) -> CamrigRequest:
	var request := CamrigRequest.new()
	var parts := CamrigLevelParts.new(vertices, triangles)
	var problem: String = parts.problem()
	if problem != "":
		var error := _error("INVALID_ARGUMENT", "triangles " + problem, "triangles")
		_due.append([request, {"error": error}])
		return request
	_levels.append([parts, request])
	if _levels.size() == 1:
		_send_level_part()
	return request


## Creates, moves or replaces an obstacle. `obstacle` has `name` and `shape` ("BOX", "SPHERE" or
## "CAPSULE"), and the other fields of Obstacle as it needs. `time` is as for `send_targets`.
func set_obstacle(obstacle: Dictionary, time = null) -> void:
	_send({"setObstacle": {"obstacle": obstacle, "time": time}})


func remove_obstacle(obstacle: String) -> CamrigRequest:
	return _request({"removeObstacle": {"name": obstacle}})


## The controls of a camera, or else of a target with a mover: always the same object.
func controls(camera: String, target: String = "") -> CamrigControls:
	if not _controls.has([camera, target]):
		_controls[[camera, target]] = CamrigControls.new(self, camera, target)
	return _controls[[camera, target]]


## Replaces the subscription, which is renewed on each later connection. `options` may have `all`,
## `allow_missing` and `targets`; and `pose_rate` and `batch_time`, which ask for fewer packets, and
## keep `sample` further behind to suit.
func subscribe(cameras: Array, options := {}) -> CamrigRequest:
	var body: Dictionary = options.duplicate()
	body["cameras"] = cameras.duplicate()
	return _request({"subscribe": body})


## The reply has a `description`, in the protocol's JSON.
func describe(skip_catalogue := false) -> CamrigRequest:
	return _request({"describe": {"skipCatalogue": skip_catalogue}})


## Starts or changes an instant replay on one camera. Only what is named changes. `options` may have
## one of `back`, `time` and `source_time`, and also `speed` and `duration`, as SetPlayhead does.
func set_playhead(camera: String, options: Dictionary) -> CamrigRequest:
	var body: Dictionary = options.duplicate()
	body["camera"] = camera
	return _request({"setPlayhead": body})


## Ends the camera's instant replay, if it is in one.
func go_live(camera: String) -> CamrigRequest:
	return set_playhead(camera, {"live": true})


## Controls a room that plays a log, for all of its clients. `options` may have `paused`, `time` or
## `step`, `speed` and `loop`, as SetPlayback does. The reply has a `playback`.
func set_playback(options := {}) -> CamrigRequest:
	return _request({"setPlayback": options.duplicate()})


## The reply has a `timeline`, with all events and `camera`'s cuts from `from_time` on.
func get_timeline(camera := "", from_time: float = -INF) -> CamrigRequest:
	var request := CamrigRequest.new()
	_ask_for_page(CamrigTimelinePages.new(camera, from_time), request)
	return request


## Starts a log of the room, unless one is being written. The reply has a `recording`, as do those
## of the next three.
func start_recording() -> CamrigRequest:
	return _request({"record": {"action": "START"}})


func stop_recording() -> CamrigRequest:
	return _request({"record": {"action": "STOP"}})


## Writes at least the last `seconds`, or else the last minute, as a log of its own.
func save_recording(seconds = null) -> CamrigRequest:
	return _request({"record": {"action": "SAVE", "seconds": seconds}})


func get_recording() -> CamrigRequest:
	return _request({"record": {"action": "STATUS"}})


func _ask_for_page(pages: CamrigTimelinePages, whole: CamrigRequest) -> void:
	var request := _request({"getTimeline": pages.next()})
	request.handler = "_on_page"
	request.arguments = [pages, whole]


func _on_page(reply: Dictionary, pages: CamrigTimelinePages, whole: CamrigRequest) -> void:
	if reply.has("error") or pages.add(reply.timeline):
		_due.append([whole, reply])
	else:
		_ask_for_page(pages, whole)


func _restart_controls(key: Array) -> void:
	if _controls.has(key):
		_controls[key].restart()


func _send_level_part() -> void:
	# A part that the server refuses makes it drop those that it holds.
	var refused := {"mesh": {"triangles": [0]}, "more": true}
	var request := _request({"setLevel": refused if _level_unfinished else _levels[0][0].next()})
	request.handler = "_on_level_reply"


func _on_level_reply(reply: Dictionary) -> void:
	if _level_unfinished:
		_level_unfinished = false
	elif reply.has("error") or _levels[0][0].finished:
		_level_unfinished = reply.has("error")
		_due.append([_levels.pop_front()[1], reply])
	if _levels.size() > 0:
		_send_level_part()


func _on_welcome(welcome: Dictionary) -> void:
	id = int(welcome.client)
	tick_rate = int(welcome.tickRate)
	role = str(welcome.role)
	spectator_delay = welcome.spectatorDelay
	spectator_cameras = int(welcome.spectatorCameras)
	_sampler = CamrigSampler.new(tick_rate, buffer)
	for each in _controls.values():
		each.restart()
	if _subscription.size() > 0:
		_subscription["allow_missing"] = true
		_request({"subscribe": _subscription})


func _on_frame(frame: Dictionary) -> void:
	_sampler.add(frame, now)
	for each in frame.get("earlier", []) + [frame]:
		each.erase("earlier")
		_due.append(["frame_received", each])


func _on_accepted(message: Dictionary) -> void:
	if message.has("subscribe"):
		_subscription = message.subscribe
		_sampler.pace(_asked("pose_rate", "poseRate"), _asked("batch_time", "batchTime"), false, now)


# A number of the subscription. The server takes either spelling, and null for none.
func _asked(field: String, json_name: String) -> float:
	var value = _subscription.get(field, _subscription.get(json_name))
	return float(value) if value != null else 0.0
