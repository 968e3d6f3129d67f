## Turns a jittery, lossy stream of frames into a smooth pose for any instant. It reads no clock:
## times are seconds on any one local clock. Frames and poses are in the protocol's JSON.
## docs/writing-a-client.md states the algorithm.

const Algebra = preload("algebra.gd")
const CamrigGap = preload("gap.gd")
const CamrigLag = preload("lag.gd")
const CamrigRoomClock = preload("room_clock.gd")

const DEFAULT_BUFFER := 0.1
# On the clock, and also of action.
const MAX_EXTRAPOLATION_SECONDS := 0.25
const HISTORY_SECONDS := 1.0
const FORGET_SECONDS := 60.0


class CamrigEntry:
	var room_time: float
	var pose: Dictionary


var _tick_rate: float
var _buffer: float
var _lag: CamrigLag
var _clock: CamrigRoomClock = null
var _cameras := {}  # For each name, an array of CamrigEntry in order of time.


func _init(tick_rate: float, buffer: float = DEFAULT_BUFFER) -> void:
	_tick_rate = tick_rate
	_buffer = buffer
	_lag = CamrigLag.new(buffer)


## Stays further behind than `buffer`, to suit these fields of an accepted Subscribe.
func pace(pose_rate: float, batch_time: float, udp: bool, now: float) -> void:
	var seconds: float = _buffer + CamrigLag.of_pacing(_tick_rate, pose_rate, batch_time, udp)
	if _clock == null:
		_lag = CamrigLag.new(seconds)
	else:
		_lag.head_for(seconds, now)


## Takes frames and batches in any order. It keeps their poses, so do not change them afterwards.
func add(frame: Dictionary, arrival: float) -> void:
	var room_time := float(frame.tick) / _tick_rate
	if _clock == null:
		_clock = CamrigRoomClock.new(arrival - room_time, arrival)
	else:
		_clock.observe(arrival - room_time, arrival)
	for each in frame.get("earlier", []) + [frame]:
		for pose in each.poses:
			_insert(pose, float(each.tick) / _tick_rate)
	for camera in _cameras.keys():
		if room_time - _cameras[camera].back().room_time > FORGET_SECONDS:
			_cameras.erase(camera)


## The pose to draw at `now`, with `extrapolated` added, or null if the camera has sent none.
func sample(camera: String, now: float):
	if not _cameras.has(camera):
		return null
	var entries: Array = _cameras[camera]
	var shown: float = now - _clock.offset_at(now) - _lag.at(now)
	var index := _last_up_to(entries, shown)
	if index < 0:
		return _copy(entries[0].pose)

	var last: CamrigEntry = entries[index]
	var elapsed := shown - last.room_time
	var opens_shot: bool = index == 0 or entries[index - 1].pose.cut != last.pose.cut
	if index + 1 < entries.size() and entries[index + 1].pose.cut == last.pose.cut:
		var next: CamrigEntry = entries[index + 1]
		var span := next.room_time - last.room_time
		var between := _interpolate(last.pose, next.pose, elapsed / span)
		var gap := CamrigGap.new(span, _tick_rate, opens_shot)
		gap.bridge(between, last.pose, next.pose, elapsed / span)
		return between

	var longest: float = MAX_EXTRAPOLATION_SECONDS / max(abs(last.pose.rate), 1.0)
	var pose := _extrapolate(last.pose, min(elapsed, longest))
	if not opens_shot:
		# Targets carry no velocity. A negative fraction continues their last step.
		var before: CamrigEntry = entries[index - 1]
		var fraction := -_steps_in(pose.extrapolated, before.pose, last.pose)
		_move_targets(pose.targets, before.pose.targets, fraction, false)
	return pose


# The action that passes in `seconds`, as a multiple of that between the two poses.
func _steps_in(seconds: float, before: Dictionary, last: Dictionary) -> float:
	var step: float = last.time - before.time
	# A playhead that has just turned round may be back where it was, which shows no motion.
	var usable: bool = abs(step) > abs(last.rate) / _tick_rate / 2
	return last.rate * seconds / step if usable else 0.0


func _insert(pose: Dictionary, room_time: float) -> void:
	if not _cameras.has(pose.camera):
		_cameras[pose.camera] = []
	var entries: Array = _cameras[pose.camera]
	var index := _last_up_to(entries, room_time)
	if index >= 0 and entries[index].room_time == room_time:
		entries[index].pose = _merge(entries[index].pose, pose)
		return
	var entry := CamrigEntry.new()
	entry.room_time = room_time
	entry.pose = pose
	entries.insert(index + 1, entry)
	var kept_seconds: float = _lag.longest() + HISTORY_SECONDS
	while entries.size() > 1 and entries.back().room_time - entries[1].room_time > kept_seconds:
		entries.pop_front()


static func _last_up_to(entries: Array, room_time: float) -> int:
	var index := entries.size() - 1
	while index >= 0 and entries[index].room_time > room_time:
		index -= 1
	return index


static func _copy(held: Dictionary) -> Dictionary:
	var pose := held.duplicate(true)
	pose["extrapolated"] = 0.0
	return pose


static func _by_name(items: Array) -> Dictionary:
	var named := {}
	for item in items:
		named[item.name] = item
	return named


static func _merge(held: Dictionary, part: Dictionary) -> Dictionary:
	var pose := _copy(held)
	for key in ["targets", "obstacles"]:
		pose[key] = pose.get(key, [])
		var known := _by_name(pose[key])
		for item in part.get(key, []):
			if not known.has(item.name):
				pose[key].append(item)
	return pose


static func _interpolate(a: Dictionary, b: Dictionary, fraction: float) -> Dictionary:
	var pose := _copy(a)
	pose["rate"] = b.rate  # It is of the tick that leads up to its pose.
	for key in ["time", "fov", "sourceTime"]:
		if a.has(key) and b.has(key):
			pose[key] += (b[key] - a[key]) * fraction
	for key in ["position", "velocity", "angularVelocity"]:
		pose[key] = Algebra.between(a[key], b[key], fraction)
	for key in ["orientation", "localOrientation"]:
		if a[key].size() > 0 and b[key].size() > 0:
			pose[key] = Algebra.nlerp(a[key], b[key], fraction)
	_move_targets(pose.targets, b.targets, fraction, true)
	var later := _by_name(b.get("obstacles", []))
	for obstacle in pose.get("obstacles", []):
		var then = later.get(obstacle.name)
		if then != null:
			obstacle["position"] = Algebra.between(obstacle.position, then.position, fraction)
			obstacle["orientation"] = Algebra.nlerp(obstacle.orientation, then.orientation, fraction)
	return pose


static func _extrapolate(last: Dictionary, seconds: float) -> Dictionary:
	var pose := _copy(last)
	pose["extrapolated"] = seconds
	pose["position"] = Algebra.mix(last.position, 1.0, last.velocity, seconds)
	pose["orientation"] = Algebra.spun(last.orientation, last.angularVelocity, seconds)
	for key in ["time", "sourceTime"]:
		if pose.has(key):
			pose[key] += last.rate * seconds
	return pose


static func _move_targets(targets: Array, towards: Array, fraction: float, turn: bool) -> void:
	var others := _by_name(towards)
	for target in targets:
		var other = others.get(target.name)
		if other == null or other.cut != target.cut:
			continue
		target["position"] = Algebra.between(target.position, other.position, fraction)
		if turn:
			target["orientation"] = Algebra.nlerp(target.orientation, other.orientation, fraction)
