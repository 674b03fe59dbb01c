import json
import re

import pytest

from strata.core.model.errors import StrataError
from strata.services.llm import Asker, Call, Model, Prompt, Reply, json_in, usage_of

PROMPT = Prompt("curator", ("rules", "evidence"), {"type": "object"})


class Scripted(Model):
    def __init__(self, *replies):
        super().__init__("scripted")
        self.replies, self.prompts = list(replies), []

    def complete(self, prompt, schema=None):
        self.prompts.append(prompt)
        reply = self.replies.pop(0)
        return Reply(reply(prompt)) if callable(reply) else reply if isinstance(reply, Reply) else Reply(reply)


@pytest.mark.parametrize(
    "text", ['{"a": [1]}', 'See [1]:\n```json\n{"a": [1]}\n```\nDone [].', 'Here: {"a": [1]}.', '\r\n {\r\n"a": [1]}']
)
def test_json_is_found_in_a_fence_or_a_sentence(text):
    assert json_in(text) == {"a": [1]}


def test_every_cut_of_a_reply_is_called_cut_off():
    whole = json.dumps([{"op": "skip", "n": -1.5e-9}, {"a": [True, False, None], "b": 'é "x" {}'}], indent=1)
    for end in range(1, len(whole)):
        with pytest.raises(StrataError) as raised:
            json_in(whole[:end])
        assert raised.value.code == "reply-cut-off", whole[:end]


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (" \n", "reply-empty"),
        ("<think>[]</think>", "reply-empty"),
        ("<think>so far\n[]", "reply-cut-off"),
        (Reply("[]", cut_off=True), "reply-cut-off"),
        ("Nothing to write [].", "reply-invalid"),
        ("[{'op': 'skip'}]", "reply-invalid"),
        ('{"a": 1}\n{"a": 2}', "reply-invalid"),
    ],
)
def test_a_bad_reply_is_an_error_after_one_retry(reply, code):
    asker = Asker(Scripted(reply, reply, "[]"))
    with pytest.raises(StrataError) as raised:
        asker.ask(PROMPT, json_in)
    assert raised.value.code == code
    assert [call.refused for call in asker.calls] == [code, code]


def test_the_retry_carries_the_validators_message():
    def validate(text):
        if text != "good":
            raise StrataError("bad-edge", "Edge a -> b has no target.", "Add it.")
        return text

    model = Scripted("bad", Reply("good", False, 70, 3))
    asker = Asker(model)
    assert asker.ask(PROMPT, validate) == "good"
    assert "Edge a -> b has no target. Add it." in model.prompts[1]
    assert [(call.refused, call.estimated) for call in asker.calls] == [("reply-invalid", True), (None, False)]
    assert usage_of(asker.calls[1:]) == {"calls": 1, "input_tokens": 70, "output_tokens": 3, "estimated": False}
    assert [Call.from_fields(call.to_fields()) for call in asker.calls] == asker.calls


def test_every_eighth_prompt_shows_which_parts_arrived():
    def loses_the_head(prompt):
        return f"Check codes: {', '.join(re.findall(r'CANARY-[0-9a-f]+', prompt)[1:])}\nyes"

    model = Scripted("yes", loses_the_head, *["yes"] * 8)
    asker = Asker(model, earlier=6)
    assert [asker.ask(PROMPT, str) for _ in range(10)] == ["yes"] * 10
    assert [(call.canaries, call.canaries_returned) for call in asker.calls] == [(0, 0), (2, 1), *[(0, 0)] * 7, (2, 0)]
    assert len(set(re.findall(r"CANARY-\w+", "".join(model.prompts)))) == 4
