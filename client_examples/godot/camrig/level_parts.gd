## Divides a level into parts that each fit a message. docs/writing-a-client.md gives the rules.

# If they share no vertex and have the longest numbers, 4,000 triangles still fit in one message.
const MAX_CORNERS_IN_PART := 3 * 4000

## Whether the last part has been taken.
var finished := false

var _vertices: Array
var _corners: Array
var _start := 0


## With no `triangles`, each three vertices in turn make one.
func _init(vertices, triangles) -> void:
	_vertices = Array(vertices).duplicate()
	_corners = Array(triangles).duplicate() if triangles != null else range(_vertices.size())


## What is wrong with the triangles, or an empty string.
func problem() -> String:
	if _corners.size() % 3 != 0:
		return "must have three corners for each triangle, not %d in all" % _corners.size()
	if _corners.size() == 0 and _vertices.size() > 0:
		return "are missing, though there are vertices; to remove the level, send neither"
	for index in _corners:
		if index < 0 or index >= _vertices.size():
			return "has the index %d, but there are %d vertices" % [index, _vertices.size()]
	return ""


## The body of the next `setLevel`, with only the vertices that it uses, numbered afresh.
func next() -> Dictionary:
	var end := int(min(_start + MAX_CORNERS_IN_PART, _corners.size()))
	var numbers := {}
	var mesh := {"vertices": [], "triangles": []}
	for at in range(_start, end):
		var index := int(_corners[at])
		if not numbers.has(index):
			var number := numbers.size()
			numbers[index] = number
			for axis in 3:
				mesh.vertices.append(_vertices[index][axis])
		mesh.triangles.append(numbers[index])
	_start = end
	finished = end == _corners.size()
	return {"mesh": mesh, "more": not finished}
