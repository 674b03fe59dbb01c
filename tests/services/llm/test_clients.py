import contextlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from strata.core.model.errors import StrataError
from strata.services.llm import ModelChoice, Reply, connect, is_set, json_in
from strata.services.llm.server import ServerModel


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    for suffix in ("", "_COMMAND", "_URL", "_KEY", "_TIMEOUT", "_CONTEXT"):
        monkeypatch.delenv(f"STRATA_MODEL{suffix}", raising=False)
    path = tmp_path / "config.toml"
    path.write_text("")
    monkeypatch.setenv("STRATA_CONFIG", str(path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return path


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append((self.path, self.headers["Authorization"], body))
            server.headers = self.headers
            if not server.answers:
                server.closing.wait()
                return
            status, answer, *headers = server.answers.pop(0)
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            with contextlib.suppress(OSError):
                while answer is None and not server.closing.wait(0.02):
                    self.wfile.write(b" ")
                self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.seen, server.answers, server.closing = [], [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}/v1"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


def completion(text, finish="stop"):
    usage = {"prompt_tokens": 11, "completion_tokens": 2}
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}], "usage": usage}


def test_a_busy_server_is_retried_a_bounded_number_of_times(server):
    pauses = []
    model = ServerModel(server.url, "m", pause=pauses.append)
    server.answers += [(429, {}, ("Retry-After", "9999")), (503, {}), completion("hi", "length"), *[(500, "down")] * 5]
    assert model.complete("hello") == Reply("hi", True, 11, 2)
    assert pauses == [30, 1]
    with pytest.raises(StrataError, match="answered 500 on each of 4 tries"):
        model.complete("hello")
    assert len(server.seen) == 7


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((401, "bad key k-123"), r"answered 401: .bad key \[key\]"),
        ((200, {"choices": []}), "did not answer with a chat completion"),
        ((200, {}, ("Content-Length", "999")), "broke off its answer"),
        ((307, "", ("Location", "/elsewhere")), "answered 307"),
    ],
)
def test_other_failures_are_not_retried(server, answer, words):
    server.answers += [answer, completion("hi")]
    with pytest.raises(StrataError, match=words):
        ServerModel(server.url, "m", "k-123").complete("hello")
    assert len(server.seen) == 1


@pytest.mark.parametrize("answers", [[], [(200, None)]], ids=["silent", "sending spaces"])
def test_a_server_that_never_finishes_times_out(server, answers):
    server.answers += answers
    with pytest.raises(StrataError) as raised:
        ServerModel(server.url, "m", seconds=0.1).complete("hello")
    assert raised.value.code == "model-timeout"


def test_a_field_that_the_server_turns_down_is_left_out(server):
    server.answers += [(400, "json_schema is not supported"), (400, "max_tokens is not supported"), completion("hi")]
    assert ServerModel(server.url, "m").complete("hello", {"type": "object"}).text == "hi"
    assert set(server.seen[-1][2]) == {"model", "messages", "temperature", "max_completion_tokens"}


def test_a_key_goes_only_to_its_own_server(server, config, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "mine")
    config.write_text(f'[model]\nurl = "{server.url}"\nname = "m"\nkey-env = "OPENAI_API_KEY"\n')
    server.answers += [completion("hi")] * 2
    connect().complete("hello")
    connect(ModelChoice(url=f"{server.url}/other/chat/completions")).complete("hello")
    assert [seen[:2] for seen in server.seen] == [
        ("/v1/chat/completions", "Bearer mine"),
        ("/v1/other/chat/completions", "Bearer none"),
    ]


def test_nothing_from_the_openai_variables_is_sent(server, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Api-Key: private\nauthorization: private\nUser-Agent: private")
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    for url, key in ((server.url, "Bearer k-123"), (server.url.replace("//", "//me:pw@"), "Basic bWU6cHc=")):
        server.answers.append(completion("hi"))
        assert ServerModel(url, "m", "k-123").complete("hello").text == "hi"
        assert "private" not in str(server.headers)
        assert server.headers.get_all("Authorization") == [key]


@pytest.mark.parametrize(
    ("finish", "is_cut"),
    [
        ("max_tokens", True),
        ("MAX_TOKENS", True),
        ("model_length", True),
        ("STOP", False),
        ("eos", False),
        (None, False),
    ],
)
def test_each_vendors_word_for_a_reply_that_was_cut_off(finish, is_cut, server):
    server.answers.append(completion("hi", finish))
    assert ServerModel(server.url, "m").complete("hello").cut_off is is_cut


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        (completion("Half a", "error"), "server's log"),
        (completion("", "content_filter"), "content filter"),
        (completion("", "SAFETY"), "content filter"),
        ((200, {"choices": [{"message": {"refusal": "I cannot"}, "finish_reason": "stop"}]}), "content filter"),
        ((400, {"error": {"code": "content_filter"}}), "content filter"),
        ((429, {"error": {"code": "insufficient_quota"}}), "billing"),
        ((402, {}), "billing"),
        ((408, {}), "time limit"),
        ((200, {"error": {"message": "Upstream is overloaded"}}), "again later"),
    ],
)
def test_each_cause_of_failure_has_its_own_hint_and_one_try(answer, hint, server):
    server.answers += [answer, completion("hi")]
    with pytest.raises(StrataError) as raised:
        ServerModel(server.url, "m", pause=lambda _: None).complete("hello")
    assert hint in raised.value.hint
    assert len(server.seen) == 1


@pytest.mark.parametrize("tail", ['{"op": "skip"}]', 'ger.py"}, {"op": "skip"}\n]', 'ce": ["One", "Two"]}'])
def test_the_last_piece_of_a_reply_is_not_the_answer(tail):
    with pytest.raises(StrataError, match="cut off"):
        json_in(tail)


def test_flags_outrank_the_environment_and_that_the_configuration(config, monkeypatch):
    assert not is_set()
    with pytest.raises(StrataError, match="No model is set"):
        connect(ModelChoice(name="m"))
    config.write_text('[model]\ncommand = ["from-config", "-p"]\ncontext = 4096\n')
    assert connect().name == "from-config"
    monkeypatch.setenv("STRATA_MODEL_COMMAND", "from-environment --key k")
    assert (connect().name, connect().room) == ("from-environment", 2672)
    assert connect(ModelChoice("from-flag")).name == "from-flag"


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        (ModelChoice("x", "y"), "Both"),
        (ModelChoice(url="y"), "--model NAME"),
        (ModelChoice(url="y", name="m"), "not an http or https address"),
        (ModelChoice("x", timeout=0), "timeout must be a number"),
        (ModelChoice("x", context=100), "at least 4096"),
    ],
)
def test_bad_settings_are_named(choice, words):
    with pytest.raises(StrataError, match=words):
        connect(choice)


def echo(text, status=0):
    code = f"import sys; sys.stdout.write(sys.stdin.read()); sys.exit({status})"
    return connect(ModelChoice([sys.executable, "-S", "-c", code])).complete(text)


CODEX = [
    {"type": "item.completed", "item": {"type": "agent_message", "text": "hi"}},
    {"type": "item.completed", "item": {"type": "reasoning", "text": "hm"}},
    {"type": "turn.completed", "usage": {"input_tokens": 5, "output_tokens": 1}},
]
CLAUDE = {"type": "result", "subtype": "success", "result": "hi", "usage": {"input_tokens": 5, "output_tokens": 1}}


@pytest.mark.parametrize(
    ("events", "reply"),
    [
        ([[{"op": "skip"}]], Reply('[{"op": "skip"}]')),
        ([CLAUDE], Reply("hi", False, 5, 1)),
        (CODEX, Reply("hi", False, 5, 1)),
        (CODEX[:2], Reply("hi", True)),
        ([{"response": "hi", "stats": {}}], Reply("hi")),
    ],
)
def test_a_programs_answer_is_unwrapped(events, reply):
    assert echo("\n".join(map(json.dumps, events))) == reply


def test_a_programs_failure_is_not_an_answer():
    with pytest.raises(StrataError, match="exited with status 3: out of credit"):
        echo("out of credit", 3)
    with pytest.raises(StrataError, match="Not logged in"):
        echo(json.dumps({**CLAUDE, "is_error": True, "result": "Not logged in"}))
