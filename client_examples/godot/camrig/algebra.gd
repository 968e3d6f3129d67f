## Vectors and quaternions as arrays of floats. Those have 64 bits, where Godot's own types have 32.


## a * j + b * k
static func mix(a: Array, j: float, b: Array, k: float) -> Array:
	var mixed := []
	for i in a.size():
		mixed.append(a[i] * j + b[i] * k)
	return mixed


static func between(a: Array, b: Array, fraction: float) -> Array:
	return mix(a, 1 - fraction, b, fraction)


## A normalised lerp, the short way round.
static func nlerp(a: Array, b: Array, fraction: float) -> Array:
	var mixed := mix(a, 1 - fraction, b, -fraction if _dot(a, b) < 0 else fraction)
	return _scaled(mixed, 1 / sqrt(_dot(mixed, mixed)))


## The rotation `q` after it has spun for a time. `spin` is a world axis times degrees a second.
static func spun(q: Array, spin: Array, seconds: float) -> Array:
	var rate := sqrt(_dot(spin, spin))
	if rate == 0:
		return q
	var half := rate * seconds * PI / 360
	var axis := _scaled(spin, 1 / rate)
	var axis_times_q := [
		axis[0] * q[3] + axis[1] * q[2] - axis[2] * q[1],
		axis[1] * q[3] + axis[2] * q[0] - axis[0] * q[2],
		axis[2] * q[3] + axis[0] * q[1] - axis[1] * q[0],
		-_dot(axis, q),
	]
	return mix(q, cos(half), axis_times_q, sin(half))


static func _scaled(a: Array, factor: float) -> Array:
	return mix(a, factor, a, 0.0)


static func _dot(a: Array, b: Array) -> float:
	var sum := 0.0
	for i in a.size():
		sum += a[i] * b[i]
	return sum
