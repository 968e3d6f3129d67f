## For Godot 3. Put this on a Camera. It orbits the subject, and the mouse turns it.
extends Camera

const CamrigClient = preload("camrig/client.gd")
const DEGREES_PER_PIXEL := 0.2

export var host := "127.0.0.1"
export var port := 7760
export var tls := false
export var subject_path: NodePath

var _client: CamrigClient


func _ready() -> void:
	_client = CamrigClient.new()
	# So that it polls before this node samples.
	_client.process_priority = process_priority - 1
	add_child(_client)
	_client.connect("connected", self, "_on_connected")
	_client.connect("error_received", self, "_on_error")
	# An exported token would be saved in the scene, and shipped to every player.
	var token := OS.get_environment("CAMRIG_TOKEN")
	_client.connect_to_server(host, port, {"clock": "godot", "token": token, "tls": tls})


func _on_connected() -> void:
	_client.set_camera("view", "orbit", {"target": "hero"})
	_client.subscribe(["view"])


func _on_error(error: Dictionary) -> void:
	push_warning("camrig: " + error.message)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		var turn: Vector2 = -event.relative * DEGREES_PER_PIXEL
		_client.controls("view").look(turn.x, turn.y)


func _process(_delta: float) -> void:
	var placed: Transform = get_node(subject_path).global_transform
	var update := {"name": "hero", "position": placed.origin, "orientation": placed.basis}
	_client.send_targets([update], _client.now)
	_client.controls("view").send()

	var pose := _client.sample("view")
	if pose != null:
		pose.apply_to(self)
