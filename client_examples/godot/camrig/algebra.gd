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
	return scaled(mixed, 1 / length(mixed))


## The rotation `q` after it has spun for a time. `spin` is a world axis times degrees a second.
static func spun(q: Array, spin: Array, seconds: float) -> Array:
	var rate := length(spin)
	if rate == 0:
		return q
	var half := rate * seconds * PI / 360
	return _product(scaled(spin, sin(half) / rate) + [cos(half)], q)


## The world axis times the degrees that turn `a` into `b`, the short way round.
static func turn_between(a: Array, b: Array) -> Array:
	var axis := _product(b, inverse(a))
	var cosine: float = axis.pop_back()
	var sine := length(axis)
	var degrees: float = atan2(sine, abs(cosine)) * (-360.0 if cosine < 0 else 360.0) / PI
	return scaled(axis, degrees / sine if sine > 0 else 0.0)


static func rotated(q: Array, vector: Array) -> Array:
	var turned := _product(_product(q, vector + [0.0]), inverse(q))
	return [turned[0], turned[1], turned[2]]


static func inverse(q: Array) -> Array:
	return [-q[0], -q[1], -q[2], q[3]]


static func scaled(a: Array, factor: float) -> Array:
	return mix(a, factor, a, 0.0)


static func length(a: Array) -> float:
	return sqrt(_dot(a, a))


static func distance(a: Array, b: Array) -> float:
	return length(mix(a, 1.0, b, -1.0))


# The rotation `b`, and then `a`.
static func _product(a: Array, b: Array) -> Array:
	return [
		a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
		a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
		a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
		a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
	]


static func _dot(a: Array, b: Array) -> float:
	var sum := 0.0
	for i in a.size():
		sum += a[i] * b[i]
	return sum
