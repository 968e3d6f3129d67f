## One TCP or TLS connection, as lines of text. No call waits for the network.

const Compat = preload("compat.gd")

# The server closes the connection on a longer message.
const MAX_SENT_MESSAGE_BYTES := 1 << 20
const MAX_UNSENT_BYTES := 4 << 20
const MAX_RECEIVED_MESSAGE_BYTES := 64 << 20
# Keeps one poll short. The server skips frames for a reader that falls behind.
const MAX_RECEIVED_BYTES_IN_POLL := 1 << 20
const NEWLINE := 10
const TLS_RECORD_BYTES := 1 << 14
# As in StreamPeerSSL and StreamPeerTLS, of which each Godot has only one.
const TLS_HANDSHAKING := 1
const TLS_CONNECTED := 2
const CLOSED := "the server closed the connection"

## Why no more lines will come, or empty.
var failure := ""

var _peer := StreamPeerTCP.new()
var _host := ""
var _port := 0
var _wants_tls := false
var _authorities = null
var _tls = null
var _family = IP.TYPE_IPV4
var _lookup: int = IP.RESOLVER_INVALID_ID
var _is_open := false
var _unsent := []
var _unsent_bytes := 0
var _part_line = Compat.to_bytes("")


## `authorities` is an X509Certificate, or null for those that Godot trusts.
func _init(host: String, port: int, tls := false, authorities = null) -> void:
	_host = host
	_port = port
	_wants_tls = tls
	_authorities = authorities
	if host.is_valid_ip_address():
		_dial(host)
	else:
		_start_lookup()


func close() -> void:
	_end_lookup()
	if _tls != null:
		_tls.disconnect_from_stream()
	_peer.disconnect_from_host()


## Returns why the line is not sent, or an empty string.
func send(line: String) -> String:
	var bytes = Compat.to_bytes(line + "\n")
	if bytes.size() > MAX_SENT_MESSAGE_BYTES:
		return "the message has %d bytes; the limit is %d" % [bytes.size(), MAX_SENT_MESSAGE_BYTES]
	if _unsent_bytes + bytes.size() > MAX_UNSENT_BYTES:
		return "over %d bytes would be waiting for the server to read them" % MAX_UNSENT_BYTES
	_unsent.append(bytes)
	_unsent_bytes += bytes.size()
	_flush()
	return ""


## Returns the lines that have come.
func poll() -> Array:
	if _lookup != IP.RESOLVER_INVALID_ID:
		_poll_lookup()
		return []
	var status := Compat.poll_status(_peer)
	if failure != "" or status == StreamPeerTCP.STATUS_CONNECTING:
		return []
	if status != StreamPeerTCP.STATUS_CONNECTED:
		failure = CLOSED if _is_open or _tls != null else "cannot connect"
		return []
	if not _is_open:
		_peer.set_no_delay(true)
		_is_open = not _wants_tls or _shake_hands()
		if not _is_open:
			return []
	# Reading comes first: a failed write closes the socket, with the server's last words unread.
	var lines := _split(_read_plain() if _tls == null else _read_tls())
	_flush()
	return lines


# Returns whether the handshake is done.
func _shake_hands() -> bool:
	if _tls == null:
		_tls = Compat.start_tls(_peer, _host, _authorities)
	else:
		_tls.poll()
	if not _tls.get_status() in [TLS_HANDSHAKING, TLS_CONNECTED]:
		# Godot prints the cause, and does not return it.
		failure = "the TLS handshake failed; is there a trusted certificate for %s?" % _host
	return _tls.get_status() == TLS_CONNECTED


# Given a name, StreamPeerTCP would block while it looked it up.
func _start_lookup() -> void:
	_lookup = IP.resolve_hostname_queue_item(_host, _family)
	if _lookup == IP.RESOLVER_INVALID_ID:
		failure = "cannot look up the host"


func _poll_lookup() -> void:
	var status: int = IP.get_resolve_item_status(_lookup)
	if status == IP.RESOLVER_STATUS_WAITING:
		return
	var address := ""
	if status == IP.RESOLVER_STATUS_DONE:
		address = IP.get_resolve_item_address(_lookup)
	_end_lookup()
	if address.is_valid_ip_address():
		_dial(address)
	elif _family == IP.TYPE_IPV4:
		_family = IP.TYPE_IPV6
		_start_lookup()
	else:
		failure = "cannot find the host"


func _end_lookup() -> void:
	if _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)
		_lookup = IP.RESOLVER_INVALID_ID


func _dial(address: String) -> void:
	if _peer.connect_to_host(address, _port) != OK:
		failure = "cannot connect"


func _flush() -> void:
	var stream = _peer if _tls == null else _tls
	while _is_open and failure == "" and _unsent.size() > 0:
		var first = _unsent[0]
		var count: int = stream.put_partial_data(first)[1]
		if count == 0:
			return
		_unsent_bytes -= count
		if count < first.size():
			_unsent[0] = Compat.slice(first, count, first.size())
		else:
			_unsent.pop_front()


func _read_plain():
	var available: int = _peer.get_available_bytes()
	if available <= 0:
		return Compat.to_bytes("")
	return _peer.get_partial_data(int(min(available, MAX_RECEIVED_BYTES_IN_POLL)))[1]


# A read gives at most one record, and nothing tells how many are waiting.
func _read_tls():
	var bytes = Compat.to_bytes("")
	while _tls.get_status() == TLS_CONNECTED and bytes.size() < MAX_RECEIVED_BYTES_IN_POLL:
		var record = _tls.get_partial_data(TLS_RECORD_BYTES)[1]
		if record.size() == 0:
			break
		bytes.append_array(record)
	if _tls.get_status() != TLS_CONNECTED:
		failure = CLOSED
	return bytes


func _split(bytes) -> Array:
	if bytes.size() == 0:
		return []
	# Only whole lines are decoded, since a read may end in the middle of a character.
	var end: int = bytes.size()
	while end > 0 and bytes[end - 1] != NEWLINE:
		end -= 1
	var lines := []
	if end > 0:
		_part_line.append_array(Compat.slice(bytes, 0, end))
		lines = Array(_part_line.get_string_from_utf8().split("\n", false))
		_part_line.resize(0)
	_part_line.append_array(Compat.slice(bytes, end, bytes.size()))
	if _part_line.size() > MAX_RECEIVED_MESSAGE_BYTES:
		failure = "a message is longer than %d bytes" % MAX_RECEIVED_MESSAGE_BYTES
	return lines
