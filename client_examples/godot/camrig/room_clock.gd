## Local time minus room time, as the least delayed recent frame shows it.

# Seconds a second. Motion on screen is never too fast or too slow by more than this.
const SLEW := 0.01
const WINDOW_SECONDS := 2.0
const LEAP_SECONDS := 0.25
const LATE_PATIENCE_SECONDS := 0.5

var _base: float
var _base_time: float
var _least_now: float
var _least_before: float
var _window_start: float
var _late_since: float  # INF while frames are on time.


func _init(observed: float, arrival: float) -> void:
	_restart(observed, arrival)


func offset_at(now: float) -> float:
	var reach: float = SLEW * max(now - _base_time, 0.0)
	return _base + clamp(min(_least_now, _least_before) - _base, -reach, reach)


func observe(observed: float, arrival: float) -> void:
	var error := observed - offset_at(arrival)
	if abs(error) <= LEAP_SECONDS:
		_follow(observed, arrival)
		return
	# Late frames are a stall's backlog, unless they go on being late.
	if is_inf(_late_since):
		_late_since = arrival
	if error < 0 or arrival - _late_since >= LATE_PATIENCE_SECONDS:
		_restart(observed, arrival)


func _restart(observed: float, arrival: float) -> void:
	_base = observed
	_least_now = observed
	_least_before = observed
	_base_time = arrival
	_window_start = arrival
	_late_since = INF


func _follow(observed: float, arrival: float) -> void:
	_base = offset_at(arrival)
	_base_time = arrival
	_late_since = INF
	if arrival - _window_start >= WINDOW_SECONDS or arrival < _window_start:
		_least_before = _least_now
		_least_now = observed
		_window_start = arrival
	_least_now = min(_least_now, observed)
