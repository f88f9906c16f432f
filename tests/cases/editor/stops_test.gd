@tool
extends "res://tests/support/editor_case.gd"

var _platform: MovingPlatform2D


func test_a_drag_is_one_undo_step() -> void:
	await _select_ferry()
	await drag([Vector2(200, 48), Vector2(210, 30), Vector2(220, 20), Vector2(230, 10)])
	check_eq(_platform.stops, PackedVector2Array([Vector2.ZERO, Vector2(110, -38)]))
	check_eq(history().get_history_count(), 1)
	await undo()
	check_eq(_platform.stops[1], Vector2(80, 0))
	await redo()
	await Editor.save()
	await reopen()
	check_eq(root.get_node("Ferry").stops[1], Vector2(110, -38))
	check_eq(root.get_node("Ferry").position, Vector2(120, 48), "it moved in the editor")


func test_a_stop_snaps_to_a_ledge() -> void:
	await _select_ferry()
	await check_warning(_platform, "Stop 1 docks nowhere")
	await drag([Vector2(200, 48), Vector2(299, 45)])
	check_eq(_platform.stops[1], Vector2(176, 0))
	await check_warning(_platform, "")


func test_a_click_or_a_cancelled_drag_changes_nothing() -> void:
	await _select_ferry()
	await drag([Vector2(200, 48)])
	await drag([Vector2(200, 48), Vector2(230, 10)], MOUSE_BUTTON_RIGHT)
	check_eq(_platform.stops[1], Vector2(80, 0))
	check_eq(history().get_history_count(), 0)


func test_the_handle_follows_the_mouse_under_a_turned_and_scaled_parent() -> void:
	var parent := named(Node2D.new(), "Parent")
	parent.transform = Transform2D(0.3, Vector2(2, 2), 0, Vector2(10, 100))
	parent.add_child(ferry([Vector2.ZERO, Vector2(80, 0)]))
	await edit_level(CHASM, [parent])
	_platform = root.get_node("Parent/Ferry")
	await Editor.select(_platform)
	var handle := _platform.get_stop_position(1)
	await drag([handle, handle + Vector2(40, -30)])
	check_near(_platform.get_stop_position(1), handle + Vector2(40, -30), 0.01)


func _select_ferry() -> void:
	await edit_level(CHASM, [ferry([Vector2.ZERO, Vector2(80, 0)])])
	_platform = root.get_node("Ferry")
	await Editor.select(_platform)
