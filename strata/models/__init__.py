"""Reaches a language model, through a program or a server, and never mistakes a failed reply for an answer."""

from strata.models.asking import Asker, Call, usage_of
from strata.models.connection import Model, Reply
from strata.models.prompts import Prompt, prompt_from
from strata.models.replies import json_in
from strata.models.settings import Choice, ModelChoice, connect, is_set

__all__ = [
    "Asker",
    "Call",
    "Choice",
    "Model",
    "ModelChoice",
    "Prompt",
    "Reply",
    "connect",
    "is_set",
    "json_in",
    "prompt_from",
    "usage_of",
]
