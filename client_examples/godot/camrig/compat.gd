## The calls that Godot 3 and Godot 4 name differently. They are made on untyped values, so that
## both versions can parse this file. The other files use only what the two have in common.


static func seconds() -> float:
	var clock = Engine.get_singleton("Time" if _is_godot_4() else "OS")
	return clock.get_ticks_usec() / 1000000.0


## Returns null if the text is not JSON.
static func parse_json(text: String):
	if _is_godot_4():
		var parser = ClassDB.call("instantiate", "JSON")
		return parser.data if parser.parse(text) == OK else null
	var singleton = Engine.get_singleton("JSON")
	return singleton.parse(text).result


static func to_bytes(text):
	return text.to_utf8_buffer() if _is_godot_4() else text.to_utf8()


## The bytes from `start` up to, but not including, `end`.
static func slice(bytes, start: int, end: int):
	if start == end:
		return to_bytes("")
	return bytes.slice(start, end) if _is_godot_4() else bytes.subarray(start, end - 1)


static func quaternion_of(basis):
	return basis.get_rotation_quaternion() if _is_godot_4() else basis.get_rotation_quat()


static func poll_status(peer) -> int:
	if _is_godot_4():
		peer.poll()
	return peer.get_status()


## Begins a handshake that checks the chain and the name. With a null `authorities`, the chain must
## end at one that Godot trusts. Returns the TLS peer.
static func start_tls(tcp, host: String, authorities):
	var peer
	if _is_godot_4():
		# Godot 3 cannot parse this class's name, and ClassDB has no static calls before 4.4.
		var maker = GDScript.new()
		maker.source_code = "func options(chain):\n\treturn TLSOptions.client(chain)\n"
		maker.reload()
		peer = ClassDB.call("instantiate", "StreamPeerTLS")
		peer.connect_to_stream(tcp, host, maker.new().options(authorities))
	else:
		peer = ClassDB.call("instance", "StreamPeerSSL")
		peer.blocking_handshake = false
		peer.connect_to_stream(tcp, true, host, authorities)
	return peer


static func _is_godot_4() -> bool:
	return ClassDB.class_exists("Node3D")
