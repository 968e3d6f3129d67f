## Joins the replies to GetTimeline into one timeline.

# Times are sent with nine decimals, so a request begins a little early, and its overlap is dropped.
const MARGIN_SECONDS := 2e-9

var _camera: String
var _from: float
var _margin := MARGIN_SECONDS
var _marks := {"cuts": [], "events": []}


func _init(camera: String, from: float) -> void:
	_camera = camera
	_from = from


## The body of the next request.
func next() -> Dictionary:
	return {"camera": _camera, "from": null if _from == -INF else _from - _margin}


## Returns whether `page` was the last. If so, it has been given the cuts and events of all.
func add(page: Dictionary) -> bool:
	for key in _marks:
		for mark in page[key]:
			if mark.time >= _from:
				_marks[key].append(mark)
		page[key] = _marks[key]
	if not page.has("moreFrom"):
		return true
	# If the overlap alone fills a page, asking again would never end.
	_margin = MARGIN_SECONDS if page.moreFrom > _from else -MARGIN_SECONDS
	_from = page.moreFrom
	return false
