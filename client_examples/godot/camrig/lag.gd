## Seconds behind the stream, which go from one value to the next at a steady pace.

# So that 0.1 s is 6 ticks at 60 Hz, as it is for the server.
const ROUNDING := 1e-4
# A change of lag takes this much longer than its own size, so the picture never stops.
const EASING_SECONDS := 0.1

var _from: float
var _to: float
var _since := 0.0


func _init(seconds: float) -> void:
	_from = seconds
	_to = seconds


## What a subscription adds: the time between its messages, and by UDP a lost one's too.
static func of_pacing(tick_rate: float, pose_rate: float, batch_time: float, udp: bool) -> float:
	var stride: float = max(floor(tick_rate / pose_rate + ROUNDING), 1.0) if pose_rate >= 1 else 1.0
	var ticks: float = stride * (1 + floor(floor(batch_time * tick_rate + ROUNDING) / stride))
	return ticks * (2 if udp else 1) / tick_rate if ticks > 1 else 0.0


func longest() -> float:
	return max(_from, _to)


func at(now: float) -> float:
	var progress: float = (now - _since) / (abs(_to - _from) + EASING_SECONDS)
	return _from + (_to - _from) * clamp(progress, 0.0, 1.0)


func head_for(seconds: float, now: float) -> void:
	_from = at(now)
	_to = seconds
	_since = now
