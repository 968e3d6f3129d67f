## The part of client.gd that keeps a connection up, and matches replies to requests.
extends Node

## On every connection. Make cameras here: a server that restarted has none.
signal connected
signal state_changed(state)
## An error has `code`, `message`, `field` and `closing`. Here come those of the hello and of what
## has no reply, and those of requests whose `done` is not connected.
signal error_received(error)

## LOST keeps trying. REFUSED, where the server refused the hello, does not.
enum State { CLOSED, CONNECTING, CONNECTED, LOST, REFUSED }

const Compat = preload("compat.gd")
const CamrigConnection = preload("connection.gd")
const JsonWriter = preload("json_writer.gd")

const FIRST_RETRY_SECONDS := 0.25
const MAX_RETRY_SECONDS := 2.0
const PING_AFTER_SECONDS := 5.0
# Counted from the ping, so that a game which was paused does not blame the server.
const PING_PATIENCE_SECONDS := 10.0
const MAX_REQUESTS_IN_FLIGHT := 1 << 16


class CamrigRequest:
	## Emitted once, with the server's reply. If the request failed, that has an `error`.
	signal done(reply)

	var message: Dictionary
	# One of the client's own. Its reply goes to `_on_own_reply`, and not to the game.
	var own := false


var state: int = State.CLOSED
## Why the state is LOST or REFUSED.
var reason := ""
## The time of the last poll, in seconds.
var now := 0.0

var _host := ""
var _port := 0
var _hello := {}
var _connection: CamrigConnection = null
var _requests := {}
var _last_id := 0
var _retry_at := 0.0
var _retry_seconds := FIRST_RETRY_SECONDS
var _heard_at := 0.0
var _pinged_at := INF
# Signals wait here for the end of a poll, so that their handlers may call anything.
var _due := []


func _process(_delta: float) -> void:
	poll(Compat.seconds())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _connection != null:
		_connection.close()


## Runs by itself on every frame. To use your own clock, turn processing off and call it yourself.
func poll(time: float) -> void:
	now = time
	if _connection != null:
		_serve_connection()
	elif state in [State.CONNECTING, State.LOST] and now >= _retry_at:
		_open()
	_emit_due()


## Leaves the room. Cameras and targets stay in it.
func close() -> void:
	_end(State.CLOSED, "the client was closed")


func _on_welcome(_welcome: Dictionary) -> void:
	pass


func _on_frame(_frame: Dictionary) -> void:
	pass


func _on_accepted(_message: Dictionary) -> void:
	pass


func _on_own_reply(_reply: Dictionary) -> void:
	pass


func _start(host: String, port: int, hello: Dictionary) -> void:
	_host = host
	_port = port
	_hello = hello
	_retry_at = -INF
	_retry_seconds = FIRST_RETRY_SECONDS
	_end(State.CONNECTING, "the client is connecting anew")
	reason = ""


# For what has no reply. It is dropped if there is no connection.
func _send(message: Dictionary) -> void:
	if state == State.CONNECTED:
		var problem: String = _connection.send(JsonWriter.write(message))
		if problem != "":
			_report(_error("RESOURCE_EXHAUSTED", problem))


func _request(message: Dictionary) -> CamrigRequest:
	var request := CamrigRequest.new()
	request.message = message
	if state != State.CONNECTED:
		_fail(request, "UNAVAILABLE", "%s needs a connection to the server" % message.keys()[0])
		return request
	_last_id += 1
	message["id"] = _last_id
	var problem := "%d requests await replies" % _requests.size()
	if _requests.size() < MAX_REQUESTS_IN_FLIGHT:
		problem = _connection.send(JsonWriter.write(message))
	if problem == "":
		_requests[_last_id] = request
	else:
		_fail(request, "RESOURCE_EXHAUSTED", problem)
	return request


func _open() -> void:
	_connection = CamrigConnection.new(_host, _port)
	_heard_at = now
	_pinged_at = INF
	var problem: String = _connection.send(JsonWriter.write({"hello": _hello}))
	if problem != "":
		_end(State.REFUSED, problem)


func _serve_connection() -> void:
	for line in _connection.poll():
		var message = Compat.parse_json(line)
		if not message is Dictionary:
			_lose("the answer is not camrig's: it is not a JSON object")
			return
		_handle(message)
		if state == State.REFUSED:
			return
	if _connection.failure != "":
		_lose(_connection.failure)
	elif now - _pinged_at >= PING_PATIENCE_SECONDS:
		_lose("the server is silent")
	elif now - _heard_at >= PING_AFTER_SECONDS and is_inf(_pinged_at):
		_pinged_at = now
		_send({"ping": {}})


func _handle(message: Dictionary) -> void:
	_heard_at = now
	_pinged_at = INF
	var id := int(message.get("id", 0))
	if _requests.has(id):
		if not message.has("error"):
			_on_accepted(_requests[id].message)
		_due.append([_requests[id], message])
		_requests.erase(id)
	elif message.has("error"):
		_report(message.error)
		# A server that is stopping or full closes the connection, and may be tried again.
		if state != State.CONNECTED and not message.error.closing:
			_end(State.REFUSED, message.error.message)
	elif message.has("welcome"):
		_retry_seconds = FIRST_RETRY_SECONDS
		reason = ""
		_enter(State.CONNECTED)
		_on_welcome(message.welcome)
		_due.append(["connected"])
	elif message.has("frame") and state == State.CONNECTED:
		_on_frame(message.frame)


func _lose(why: String) -> void:
	_retry_at = now + _retry_seconds
	_retry_seconds = min(2 * _retry_seconds, MAX_RETRY_SECONDS)
	_end(State.LOST, why)


func _end(next_state: int, why: String) -> void:
	if _connection != null:
		_connection.close()
		_connection = null
	reason = why
	for request in _requests.values():
		_fail(request, "UNAVAILABLE", "no reply came: " + why)
	_requests.clear()
	_enter(next_state)


func _enter(next_state: int) -> void:
	if state != next_state:
		state = next_state
		_due.append(["state_changed", state])


func _fail(request: CamrigRequest, code: String, message: String) -> void:
	_due.append([request, {"error": _error(code, message)}])


func _report(error: Dictionary) -> void:
	_due.append(["error_received", error])


func _error(code: String, message: String, field: String = "") -> Dictionary:
	return {"code": code, "message": message, "field": field, "closing": false}


# What a handler adds waits for the next poll, so one that retries cannot hang the game.
func _emit_due() -> void:
	var due := _due
	_due = []
	for item in due:
		if not item[0] is CamrigRequest:
			callv("emit_signal", item)
		elif item[0].own:
			_on_own_reply(item[1])
		elif item[0].get_signal_connection_list("done").size() > 0:
			item[0].emit_signal("done", item[1])
		elif item[1].has("error"):
			emit_signal("error_received", item[1].error)
