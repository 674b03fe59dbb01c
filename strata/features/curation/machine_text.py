"""Tell what a person typed from what an agent's client added to it. Curation and the prompt hook both go by this."""

from __future__ import annotations

import re

from strata.features.curation.own_output import without_own_text

# Clients wrap what they add in a tag of their own. The HTML and XML that a person pastes has no such names.
_TAGS = (
    r"hook[_-]\w+|[\w-]+-hook|system[-_]\w+|ide_\w+|local-command-\w+|command-(?:name|message)"
    r"|(?:session|loaded|environment)_context|user_instructions|turn_aborted|state_snapshot"
)
_INJECTED = re.compile(rf"<({_TAGS})(?: [^>]*)?>.*?</\1>", re.DOTALL)
_UNCLOSED = re.compile(rf"<(?:{_TAGS}|task-notification|bash-input)(?: [^>]*)?>.*", re.DOTALL)
_SUMMARY_START = "This session is being continued from a previous"
_INSTRUCTIONS = re.compile(r"\A\s*# AGENTS\.md instructions\b.*?(?:</INSTRUCTIONS>|\Z)", re.DOTALL)
_REPORT = re.compile(r"\s*<(task-notification|subagent_notification|teammate-message)\b[^>]*>(.*)</\1>", re.DOTALL)
_SHELL_OUTPUT = re.compile(r"\s*<(bash-stdout|bash-stderr|user_shell_command)>")


def without_injected(text: str) -> str:
    return re.sub(r"</?untrusted_context>", "", _INJECTED.sub("", _INSTRUCTIONS.sub("", text)))


def true_speaker(text: str) -> tuple[str, str]:
    """The role and the text of a message that a client gave to the user."""
    if report := _REPORT.match(text):
        if report[1] != "task-notification":
            return "subagent", report[2]
        if result := re.search(r"<result>(.*)</result>", text, re.DOTALL):
            return "subagent", result[1]
        # A command that ran in the background has ended.
        return "result", summary[1] if (summary := re.search(r"<summary>(.*)</summary>", text)) else ""
    return "result" if _SHELL_OUTPUT.match(text) else "user", text


def typed_part(prompt: str) -> str:
    """What a person wrote. A report or a summary is a program's throughout, also outside its tag."""
    role, text = true_speaker(without_injected(prompt))
    if role != "user" or text.lstrip().startswith(_SUMMARY_START):
        return ""
    return _UNCLOSED.sub("", without_own_text(text)).strip()
