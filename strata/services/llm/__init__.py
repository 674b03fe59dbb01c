"""Reaches a language model, through a program or a server, and never mistakes a failed reply for an answer."""

from strata.services.llm.asking import Asker, Call, Usage, usage_of
from strata.services.llm.connection import Model, Reply
from strata.services.llm.prompts import Prompt, prompt_from
from strata.services.llm.replies import json_in
from strata.services.llm.settings import Choice, ModelChoice, connect, is_set

__all__ = [
    "Asker",
    "Call",
    "Choice",
    "Model",
    "ModelChoice",
    "Prompt",
    "Reply",
    "Usage",
    "connect",
    "is_set",
    "json_in",
    "prompt_from",
    "usage_of",
]
