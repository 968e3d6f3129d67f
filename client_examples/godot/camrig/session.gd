## The part of client.gd that keeps a connection up, and matches replies to requests.
extends Node

## On every connection. Make cameras here: a restart may have lost them.
signal connected
signal state_changed(state)
## On every change of `stale`, or of its cause.
signal stale_changed(stale)
## An error has `code`, `message`, `field`, `limit` and `closing`. Here come those of the hello and
## of what has no reply, and those of requests whose `done` is not connected.
signal error_received(error)

## LOST keeps trying. REFUSED, where the server refused the hello for good, does not.
enum State { CLOSED, CONNECTING, CONNECTED, LOST, REFUSED }

const Compat = preload("compat.gd")
const CamrigConnection = preload("connection.gd")
const JsonWriter = preload("json_writer.gd")

const FIRST_RETRY_SECONDS := 0.25
const MAX_RETRY_SECONDS := 2.0
const PING_AFTER_SECONDS := 5.0
# Counted from the ping, so that a game which was paused does not blame the server.
const PING_PATIENCE_SECONDS := 10.0
const PINGS_IN_IDLE_TIME := 3.0
const DENYING_CODES := ["UNAUTHENTICATED", "PERMISSION_DENIED"]
# The server is stopping or full, or a spectator's room is not open yet.
const PASSING_CODES := ["UNAVAILABLE", "RESOURCE_EXHAUSTED", "NOT_FOUND"]
const MAX_REQUESTS_IN_FLIGHT := 1 << 16


class CamrigRequest:
	## Emitted once, with the server's reply. If the request failed, that has an `error`.
	signal done(reply)

	var message: Dictionary
	# For one of the client's own: the method that takes its reply, and the arguments after that.
	var handler := ""
	var arguments := []


var state: int = State.CLOSED
## Why the state is LOST or REFUSED.
var failure := ""
## Whether a relay says that the room's frames have stopped. The subscription stands.
var stale := false
## Why the stream is stale, for people, and otherwise empty.
var stale_cause := ""
## The time of the last poll, in seconds.
var now := 0.0
## The seconds after which the server closes an idle connection. A poll pings sooner.
var idle_time := 0.0

var _host := ""
var _port := 0
var _tls := false
var _authorities = null
var _hello := {}
var _connection: CamrigConnection = null
var _requests := {}
var _last_id := 0
var _retry_at := 0.0
var _retry_seconds := FIRST_RETRY_SECONDS
var _heard_at := 0.0
var _pinged_at := INF
var _kept_alive_at := 0.0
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


## Leaves the room. Cameras and targets stay in it, but for a spectator's own cameras.
func close() -> void:
	_end(State.CLOSED, "the client was closed")


func _on_welcome(_welcome: Dictionary) -> void:
	pass


func _on_frame(_frame: Dictionary) -> void:
	pass


func _on_accepted(_message: Dictionary) -> void:
	pass


func _start(host: String, port: int, tls: bool, tls_ca: String, hello: Dictionary) -> void:
	_host = host.trim_prefix("[").trim_suffix("]")
	_tls = tls or tls_ca != ""
	_authorities = X509Certificate.new() if tls_ca != "" else null
	_port = port
	_hello = hello
	_retry_at = -INF
	_retry_seconds = FIRST_RETRY_SECONDS
	_end(State.CONNECTING, "the client is connecting anew")
	failure = ""
	if _authorities != null and _authorities.load(tls_ca) != OK:
		_end(State.REFUSED, "cannot read certificates from " + tls_ca)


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
	_connection = CamrigConnection.new(_host, _port, _tls, _authorities)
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
		if _connection == null:
			return
	if _connection.failure != "":
		_lose(_connection.failure)
	elif now - _pinged_at >= PING_PATIENCE_SECONDS:
		_lose("the server is silent")
	elif now - _heard_at >= PING_AFTER_SECONDS and is_inf(_pinged_at):
		_pinged_at = now
		_send({"ping": {}})
	elif idle_time > 0 and now - _kept_alive_at >= idle_time / PINGS_IN_IDLE_TIME:
		_kept_alive_at = now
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
		if state != State.CONNECTED and _is_final(message.error):
			_end(State.REFUSED, message.error.message)
		elif state != State.CONNECTED or message.error.closing:
			_lose(message.error.message)
	elif message.has("welcome"):
		_retry_seconds = FIRST_RETRY_SECONDS
		idle_time = message.welcome.idleTime
		_kept_alive_at = now
		failure = ""
		_enter(State.CONNECTED)
		_on_welcome(message.welcome)
		_note_stream(false, "")
		_due.append(["connected"])
	elif message.has("frame") and state == State.CONNECTED:
		_on_frame(message.frame)
	elif message.has("stream"):
		_note_stream(message.stream.stale, message.stream.cause)


func _note_stream(is_stale: bool, cause: String) -> void:
	if is_stale != stale or cause != stale_cause:
		stale = is_stale
		stale_cause = cause
		_due.append(["stale_changed", stale])


# Whether another hello would fare no better.
func _is_final(refusal: Dictionary) -> bool:
	return refusal.code in DENYING_CODES or not (refusal.closing or refusal.code in PASSING_CODES)


func _lose(why: String) -> void:
	_retry_at = now + _retry_seconds
	_retry_seconds = min(2 * _retry_seconds, MAX_RETRY_SECONDS)
	_end(State.LOST, why)


func _end(next_state: int, why: String) -> void:
	if _connection != null:
		_connection.close()
		_connection = null
	failure = why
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
	return {"code": code, "message": message, "field": field, "limit": "", "closing": false}


# What a handler adds waits for the next poll, so one that retries cannot hang the game.
func _emit_due() -> void:
	var due := _due
	_due = []
	for item in due:
		if not item[0] is CamrigRequest:
			callv("emit_signal", item)
		elif item[0].handler != "":
			callv(item[0].handler, [item[1]] + item[0].arguments)
		elif item[0].get_signal_connection_list("done").size() > 0:
			item[0].emit_signal("done", item[1])
		elif item[1].has("error"):
			emit_signal("error_received", item[1].error)
