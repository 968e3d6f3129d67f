## Input for one camera or mover. It adds changes up into the totals that the protocol carries.
## Get one from the client's `controls`. Call `send` on every frame: that keeps `move` held.

## The last input sent. A pose's `input_sequence` is the last one applied.
var sequence := 0

var _client: Node
# Arrays of floats, since a Vector2 has too few digits for a running total.
var _input: Dictionary


func _init(client: Node, camera: String, target: String) -> void:
	_client = client
	_input = {"camera": camera, "target": target}
	restart()


## Turns to the left and up, in degrees.
func look(yaw: float, pitch: float) -> void:
	if _accept("yaw", yaw) and _accept("pitch", pitch):
		_input["look"] = [_input.look[0] + yaw, _input.look[1] + pitch]


## Lowers the left side.
func roll(degrees: float) -> void:
	if _accept("degrees", degrees):
		_input["roll"] += degrees


## Halves the distance to the subject this many times. Negative backs away.
func zoom(halvings: float) -> void:
	if _accept("halvings", halvings):
		_input["zoom"] += halvings


## Shifts the view by these heights of the picture.
func pan(right: float, up: float) -> void:
	if _accept("right", right) and _accept("up", up):
		_input["pan"] = [_input.pan[0] + right, _input.pan[1] + up]


## Holds these axes, each -1 to 1, until the next call. `move()` lets go.
func move(right: float = 0.0, up: float = 0.0, forward: float = 0.0) -> void:
	_input["move"] = [right, up, forward]


func send() -> void:
	sequence += 1
	_input["sequence"] = sequence
	_client._send({"input": _input})


## For the client, when the server has forgotten the totals.
func restart() -> void:
	sequence = 0
	_input["look"] = [0.0, 0.0]
	_input["pan"] = [0.0, 0.0]
	_input["roll"] = 0.0
	_input["zoom"] = 0.0


# The server would refuse such a number too, but by then it would have spoilt a total for good.
func _accept(field: String, number: float) -> bool:
	if is_nan(number) or is_inf(number):
		_client._report(_client._error("INVALID_ARGUMENT", field + " must be finite", field))
		return false
	return true
