"""Goals, over MCP."""

from __future__ import annotations

from typing import TYPE_CHECKING

from strata.core.model.results import WriteResult
from strata.features.goals.verbs import GoalVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import NO_ARGUMENTS, Command, document, refuse_programs

if TYPE_CHECKING:
    from strata import Store


_EXAMPLE = 'Other probes: {"path","exists"}, {"json"|"toml"|"yaml","key","equals"}, {"sqlite","query","equals"}.'


def _check(store: Store, id: str | None = None) -> WriteResult:
    key = id and store.show(id).id
    for goal in store.goal_list(all=id is not None):
        if key in (None, goal.id):
            refuse_programs(goal.details["done_when"])
    return store.goal_check(id)


READS = {"goal list": Command(NO_ARGUMENTS, lambda store, **given: {"entries": store.goal_list(**given)})}
RECORDS = {
    "goal add": Command(
        None,
        document(GoalVerbs.goal_add),
        _EXAMPLE,
        help="goal add {claim,source,done_when:[{file,contains}],steps:[{action,target}]}",
    ),
    "goal step": Command(
        Shape({"id": str, "action": str}, {"target": str}), GoalVerbs.goal_step, help="goal step {id,action,target}"
    ),
    "goal check": Command(Shape(optional={"id": str}), _check, help="goal check {id}, the only way to complete one"),
    "goal abandon": Command(
        Shape({"id": str}, {"reason": str, "evidence": list, "learnt": str}),
        GoalVerbs.goal_abandon,
        help="goal abandon {id,reason,evidence|learnt}",
    ),
}
