## One TCP connection, as lines of text. No call waits for the network.

const Compat = preload("compat.gd")

# The server closes the connection on a longer message.
const MAX_SENT_MESSAGE_BYTES := 1 << 20
const MAX_UNSENT_BYTES := 4 << 20
const MAX_RECEIVED_MESSAGE_BYTES := 64 << 20
# Keeps one poll short. The server skips frames for a reader that falls behind.
const MAX_RECEIVED_BYTES_IN_POLL := 1 << 20
const NEWLINE := 10

## Why no more lines will come, or empty.
var failure := ""

var _peer := StreamPeerTCP.new()
var _port := 0
var _lookup: int = IP.RESOLVER_INVALID_ID
var _is_open := false
var _unsent := []
var _unsent_bytes := 0
var _part_line = Compat.to_bytes("")


func _init(host: String, port: int) -> void:
	_port = port
	if host.is_valid_ip_address():
		_dial(host)
		return
	# Given a name, StreamPeerTCP would block while it looked it up.
	_lookup = IP.resolve_hostname_queue_item(host, IP.TYPE_IPV4)
	if _lookup == IP.RESOLVER_INVALID_ID:
		failure = "cannot look up the host"


func close() -> void:
	_end_lookup()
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
		failure = "the server closed the connection" if _is_open else "cannot connect"
		return []
	if not _is_open:
		_is_open = true
		_peer.set_no_delay(true)
	# Reading comes first: a failed write closes the socket, with the server's last words unread.
	var lines := _receive()
	_flush()
	return lines


func _poll_lookup() -> void:
	var status: int = IP.get_resolve_item_status(_lookup)
	if status == IP.RESOLVER_STATUS_WAITING:
		return
	if status == IP.RESOLVER_STATUS_DONE:
		_dial(IP.get_resolve_item_address(_lookup))
	else:
		failure = "cannot find the host"
	_end_lookup()


func _end_lookup() -> void:
	if _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)
		_lookup = IP.RESOLVER_INVALID_ID


func _dial(address: String) -> void:
	if _peer.connect_to_host(address, _port) != OK:
		failure = "cannot connect"


func _flush() -> void:
	while _is_open and _unsent.size() > 0:
		var first = _unsent[0]
		var count: int = _peer.put_partial_data(first)[1]
		_unsent_bytes -= count
		if count < first.size():
			_unsent[0] = Compat.slice(first, count, first.size())
			return
		_unsent.pop_front()


func _receive() -> Array:
	var available: int = _peer.get_available_bytes()
	if available <= 0:
		return []
	var bytes = _peer.get_partial_data(int(min(available, MAX_RECEIVED_BYTES_IN_POLL)))[1]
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
