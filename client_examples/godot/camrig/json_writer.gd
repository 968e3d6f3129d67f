## Writes JSON. Godot's own writer drops digits, prints a Vector3 as a string, and writes NaN and
## some control characters in ways that are not JSON.

const Compat = preload("compat.gd")

# Past the server's limit of 16, so it refuses what is cut off here.
const MAX_DEPTH := 32


static func write(value, depth: int = 0) -> String:
	if value == null or depth > MAX_DEPTH:
		return "null"
	if value is bool:
		return "true" if value else "false"
	if value is int:
		return str(value)
	if value is float:
		return _number(value)
	if value is Dictionary:
		return _object(value, depth)
	# The packed arrays follow Array in the list of types.
	if typeof(value) >= TYPE_ARRAY:
		return _array(value, depth)
	if value is Vector3:
		return _array([value.x, value.y, value.z], depth)
	if value is Basis:
		return write(Compat.quaternion_of(value), depth)
	if not value is String and typeof(value) == typeof(Compat.quaternion_of(Basis())):
		return _array([value.x, value.y, value.z, value.w], depth)
	return _string(str(value))


# Protobuf reads these three in quotes, so the server can name the field at fault.
static func _number(value: float) -> String:
	if is_nan(value):
		return '"NaN"'
	if is_inf(value):
		return '"Infinity"' if value > 0 else '"-Infinity"'
	return "%.9f" % value


static func _string(text: String) -> String:
	var escaped := text.replace("\\", "\\\\").replace('"', '\\"')
	if text.strip_escapes() != text:
		for code in range(1, 32):
			escaped = escaped.replace(char(code), "\\u%04x" % code)
	return '"' + escaped + '"'


static func _array(items, depth: int) -> String:
	var parts := []
	for item in items:
		parts.append(write(item, depth + 1))
	return "[" + _join(parts) + "]"


static func _object(members: Dictionary, depth: int) -> String:
	var parts := []
	for key in members:
		parts.append(_string(str(key)) + ":" + write(members[key], depth + 1))
	return "{" + _join(parts) + "}"


# The two versions share no `join`, and adding strings one by one takes quadratic time.
static func _join(parts: Array) -> String:
	var joined: String = "%s,".repeat(parts.size()) % parts
	return joined.trim_suffix(",")
