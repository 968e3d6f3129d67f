## Moves the mouse once the example's camera is placed, and prints that camera once it has turned.
extends Node

const JsonWriter = preload("camrig/json_writer.gd")

var has_moved = false


func _process(_delta):
	var placed = $Camera.global_transform
	if placed.origin != Vector3.ZERO and not has_moved:
		has_moved = true
		var motion = InputEventMouseMotion.new()
		motion.relative = Vector2(-450, 0)
		$Camera._unhandled_input(motion)
	if has_moved and abs(placed.basis.z.z) < 0.00001:
		print("result ", JsonWriter.write([placed.origin, -placed.basis.z, $Camera.fov]))
		get_tree().quit()
