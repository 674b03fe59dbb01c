"""The table of anchor kinds. Each kind is a module that finds its anchors in a tree, and says how one broke."""

from strata.core.anchors.kinds import commands, dependencies, names, paths, values
from strata.core.anchors.kinds.kind import Kind

KINDS: dict[str, Kind] = {
    "path": paths.KIND,
    "name": names.KIND,
    "command": commands.KIND,
    "dependency": dependencies.KIND,
    "value": values.KIND,
}
