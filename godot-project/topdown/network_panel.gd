extends PanelContainer
## The settings that both stations of the multiplayer scene share.

@export var stations: Array[SampleStation] = []

@onready var _latency: Label = $Row/Milliseconds


func _on_executor_selected(index: int) -> void:
	var hosts := stations.filter(func(it: SampleStation) -> bool: return it.is_host())
	var clients := stations.filter(func(it: SampleStation) -> bool: return it.is_client())
	for station in stations:
		station.kind = index
	if hosts.is_empty():
		return
	# The game starts again, with the other kind of unit.
	for station: SampleStation in hosts:
		station.host()
	for station: SampleStation in clients:
		station.join()


func _on_latency_changed(round_trip: float) -> void:
	_latency.text = "%d ms" % round_trip
	for station in stations:
		station.delay = round_trip / 2000.0
