import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata.core.model.errors import StrataError
from strata.core.text.tokens import estimate
from strata.features.curation.chunking import chunks
from strata.features.curation.distiller import cost_of, distill
from strata.features.curation.transcripts import Turn, turns_of
from strata.services.llm import Asker, Model, Reply

BRIEFING = "# Strata briefing: billing\n\n## Current\n- Net 14 applies\n\nEnd of Strata briefing."
TOKEN = "ghp_" + "a1B2" * 9


def lines(*values):
    return "\n".join(map(json.dumps, values)) + "\n"


def said(text):
    return [str(turn) for turn in turns_of(text)]


def test_plain_text_loses_only_briefings_and_credentials():
    text = f'Hook: {BRIEFING}\nMe: use {TOKEN}\n{{"role": "admin"}}\n# Strata briefing\n\n- Net 14, cut\nAgent: done'
    assert said(text) == ['Hook: \nMe: use [masked]\n{"role": "admin"}\n\nAgent: done']


CHAT = [
    {"role": "system", "content": "Be brief"},
    {"Role": "User", "Content": [{"type": "text", "text": "Fix it"}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": {"name": "ls", "arguments": "{}"}}]},
    {"role": "tool", "tool_call_id": "1", "content": "a.py"},
]


@pytest.mark.parametrize(
    "text",
    [
        lines(*CHAT, {"grade": "fail"}),
        "\n\n" + lines(*CHAT) + '{"role": "assis',
        json.dumps(CHAT, indent=1),
        f"// Exported\n```jsonl\n{lines(*CHAT)}```\n",
        json.dumps({"messages": CHAT, "reward": 0}),
    ],
)
def test_chat_messages(text):
    assert said(text) == ["user: Fix it", "call: ls {}", "result: a.py"]


def test_a_claude_code_session():
    def line(uuid, role, content, **flags):
        return {"type": role, "uuid": uuid, "message": {"role": role, "content": content}, **flags}

    def call(identity, name, **given):
        return {"type": "tool_use", "id": identity, "name": name, "input": given}

    def result(identity, content, **flags):
        return {"type": "tool_result", "tool_use_id": identity, "content": content, **flags}

    calls = [
        call("a", "mcp__strata__search"),
        call("b", "Bash", command="strata show X"),
        call("c", "Bash", command=f"x\n{TOKEN}"),
    ]
    text = lines(
        {"type": "summary", "summary": "A title"},
        {"type": "attachment", "attachment": {"content": BRIEFING}},
        line("1", "user", "<command-name>/clear</command-name>"),
        line("2", "user", "Caveat", isMeta=True),
        *[line("3", "user", f"Fix it<system-reminder>Rules</system-reminder>{BRIEFING}")] * 2,
        line("4", "assistant", [{"type": "thinking", "thinking": "Hm"}, *calls]),
        line("5", "user", [result("a", "Net 14"), result("b", "Net 14"), result("c", [{"text": "No"}], is_error=True)]),
        line("6", "user", "So far", isCompactSummary=True),
        line("7", "user", "Look around", isSidechain=True),
    )
    assert said(text) == [
        "user: Fix it",
        'call: Bash {"command": "x\\n[masked]"}',
        "result: (error) No",
        "assistant: Look around",
    ]


def test_long_tool_output_keeps_both_ends():
    (text,) = said(lines({"role": "tool", "content": "start " + "x" * 9000 + " end"}))
    assert text.startswith("result: start") and text.endswith("end") and "5,010 characters left out" in text


@pytest.mark.parametrize("text", ["", " \n", BRIEFING, lines(CHAT[0])])
def test_an_empty_transcript_is_refused(text):
    with pytest.raises(StrataError, match="holds nothing"):
        turns_of(text)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text("ab 1.\né한", max_size=200), max_size=8), st.integers(8, 60))
def test_chunks_fit_and_lose_nothing(texts, tokens):
    pieces = chunks(texts, tokens)
    assert all(estimate(piece) <= tokens for piece in pieces)
    assert "".join(pieces).replace("\n", "") == "".join(texts).replace("\n", "")


def test_a_transcript_longer_than_the_context_is_read_whole_and_condensed():
    prompts = []

    class Wordy(Model):
        def complete(self, prompt, schema=None):
            prompts.append(prompt)
            return Reply(json.dumps({"evidence": [f"Finding {len(prompts)} " + "word " * 150]}))

    model = Wordy("wordy", context=4096)
    turns = [Turn("user", "Port the ledger"), *(Turn("assistant", f"step-{n}; " + "text " * 100) for n in range(200))]
    evidence = distill(Asker(model), turns, 400)
    assert 0 < cost_of(evidence) <= 400
    assert all(estimate(prompt) < 3072 and "Port the ledger" in prompt for prompt in prompts)
    assert all(sum(f"step-{n};" in prompt for prompt in prompts) == 1 for n in range(200))
    assert "to be condensed" in prompts[-1]
