## A camera at render time, in Godot's types. camrig.proto describes each field.


class CamrigTarget:
	var position: Vector3
	var orientation: Basis
	var cut: int


class CamrigObstacle:
	## "BOX", "SPHERE" or "CAPSULE".
	var shape: String
	var position: Vector3
	var orientation: Basis
	var size: Vector3
	var radius: float
	var height: float


var camera: String
var time: float
var position: Vector3
var orientation: Basis
## Vertical, in degrees.
var fov: float
var cut: int
## "TRACKING", "HOLDING" or "TARGET_LOST".
var status: String
## Seconds of action a second: 0 while frozen, and negative in reverse.
var rate: float
## It shows an instant replay, and not the live action.
var replay: bool
## A float, or null if no feeder has sent a time.
var source_time
var driver: int
var input_sequence: int
## A CamrigTarget for each name, if the subscription asked for them.
var targets := {}
## A CamrigObstacle for each name, likewise.
var obstacles := {}
## For a director: `source`, `framing`, `subject`, `other`, `reason`, `event` and `since`. Empty for
## any other camera.
var direction: Dictionary
## The seconds by which this was carried past the pose that it was made from.
var extrapolated: float
## The whole pose in the protocol's JSON. Its numbers have 64 bits, where a Vector3 has 32.
var fields: Dictionary


func _init(sampled: Dictionary) -> void:
	fields = sampled
	camera = fields.camera
	time = fields.time
	position = _vector(fields.position)
	orientation = _basis(fields.orientation)
	fov = fields.fov
	cut = int(fields.cut)
	status = fields.status
	rate = fields.rate
	replay = fields.get("replay", false)
	source_time = fields.get("sourceTime")
	driver = int(fields.driver)
	input_sequence = int(fields.inputSequence)
	extrapolated = fields.extrapolated
	for each in fields.targets:
		var target := CamrigTarget.new()
		target.position = _vector(each.position)
		target.orientation = _basis(each.orientation)
		target.cut = int(each.cut)
		targets[each.name] = target
	for each in fields.get("obstacles", []):
		obstacles[each.name] = _obstacle(each)
	direction = fields.get("direction", {})


## Puts a Camera or Camera3D at this pose.
func apply_to(node) -> void:
	var placed = node.global_transform
	placed.origin = position
	placed.basis = orientation
	node.global_transform = placed
	# Godot refuses a narrower view.
	node.fov = max(fov, 1.0)


static func _obstacle(sent: Dictionary) -> CamrigObstacle:
	var obstacle := CamrigObstacle.new()
	obstacle.shape = sent.shape
	obstacle.position = _vector(sent.position)
	obstacle.orientation = _basis(sent.orientation)
	obstacle.size = _vector(sent["size"]) if sent["size"].size() > 0 else Vector3()
	obstacle.radius = sent.radius
	obstacle.height = sent.height
	return obstacle


static func _vector(xyz: Array) -> Vector3:
	return Vector3(xyz[0], xyz[1], xyz[2])


static func _basis(xyzw: Array) -> Basis:
	var axis := _vector(xyzw)
	var sine := axis.length()
	return Basis(axis / sine, 2 * atan2(sine, xyzw[3])) if sine > 1e-9 else Basis()
