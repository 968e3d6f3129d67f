## Carries a camera across a gap of several ticks, on the curve that its velocities give.

const Algebra = preload("algebra.gd")

# More than taking up a delay changes `rate` by. A playhead that changes speed turns a corner.
const CORNER_RATE := 0.15
# A cubic goes only forwards if neither tangent is more than 3 chords (Fritsch and Carlson).
const HALF_LONGEST_TANGENT := 1.5

var _seconds: float
var _ticks: float
var _opens_shot: bool  # No earlier pose of this shot is held.


func _init(seconds: float, tick_rate: float, opens_shot: bool) -> void:
	_seconds = seconds
	_ticks = round(seconds * tick_rate)
	_opens_shot = opens_shot


## Bends `pose`, which is that fraction along the straight line from `a` to `b`.
func bridge(pose: Dictionary, a: Dictionary, b: Dictionary, fraction: float) -> void:
	if _ticks < 2 or abs(b.rate - a.rate) >= CORNER_RATE:
		return
	# At a cut the velocities are zero, whatever the camera is doing.
	var known: bool = not _opens_shot or Algebra.length(a.velocity + a.angularVelocity) > 0
	var chord: Array = Algebra.mix(b.position, 1.0, a.position, -1.0)
	var step := _along(chord, known, a.velocity, b.velocity, fraction)
	pose["position"] = Algebra.mix(a.position, 1.0, step, 1.0)
	chord = Algebra.turn_between(a.orientation, b.orientation)
	var turn := _along(chord, known, a.angularVelocity, b.angularVelocity, fraction)
	pose["orientation"] = Algebra.spun(a.orientation, turn, 1.0)
	_carry_targets(pose, a, b, fraction)


# Targets have no velocity. Each goes straight in the world or in the picture: where it moves less.
static func _carry_targets(pose: Dictionary, a: Dictionary, b: Dictionary, fraction: float) -> void:
	var later := {}
	for target in b.targets:
		later[target.name] = target
	for index in a.targets.size():
		var start: Dictionary = a.targets[index]
		var end = later.get(start.name)
		if end == null or end.cut != start.cut:
			continue
		var first := _in_view(a, start.position)
		var last := _in_view(b, end.position)
		if Algebra.distance(first, last) < Algebra.distance(start.position, end.position):
			var ahead: Array = Algebra.rotated(pose.orientation, Algebra.between(first, last, fraction))
			pose.targets[index]["position"] = Algebra.mix(pose.position, 1.0, ahead, 1.0)


static func _in_view(pose: Dictionary, point: Array) -> Array:
	var offset: Array = Algebra.mix(point, 1.0, pose.position, -1.0)
	return Algebra.rotated(Algebra.inverse(pose.orientation), offset)


# The way gone, on the cubic through each end and the place one tick before it.
func _along(chord: Array, known: bool, at_start: Array, at_end: Array, fraction: float) -> Array:
	var tick := 1 / _ticks
	# The path is `chord * f + bulge * f * (1 - f)`. These are the bulges at those two places.
	var late: Array = Algebra.mix(chord, 1 / (1 - tick), at_end, -_seconds / (1 - tick))
	var early := late
	if known:
		early = Algebra.mix(chord, -1 / (1 + tick), at_start, _seconds / (1 + tick))
	var leaving := _bounded(Algebra.mix(chord, 1.0, Algebra.between(early, late, tick), 1.0), chord)
	var bulge: Array = Algebra.between(early, late, 1 + tick)
	var arriving := _bounded(Algebra.mix(chord, 1.0, bulge, -1.0), chord)
	var rest := 1 - fraction
	var bend: Array = Algebra.mix(leaving, rest, arriving, -fraction)
	return Algebra.mix(chord, fraction * fraction * (1 + 2 * rest), bend, fraction * rest)


# The nearest tangent in the ball that reaches from nothing to the longest.
static func _bounded(tangent: Array, chord: Array) -> Array:
	var centre: Array = Algebra.scaled(chord, HALF_LONGEST_TANGENT)
	var radius: float = Algebra.length(centre)
	var distance: float = Algebra.distance(tangent, centre)
	return Algebra.between(centre, tangent, radius / distance) if distance > radius else tangent
