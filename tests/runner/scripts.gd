extends RefCounted


## Every file below the folder whose name has that ending, in a stable order.
static func find(folder: String, ending: String) -> Array[String]:
	var paths: Array[String] = []
	if not DirAccess.dir_exists_absolute(folder):
		return paths
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(ending):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if not child.begins_with("."):
			paths.append_array(find(folder.path_join(child), ending))
	return paths
