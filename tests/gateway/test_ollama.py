"""Real Ollama, with a model so small that most of what it says is nonsense. None of that may get through."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import httpx2
import pytest
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from neverwho.common.narrowing import TOOLS
from neverwho.contract.scripted_model import Reply, calls, says
from neverwho.local.processes import Process, any_port
from neverwho.sdk import Client
from tests.gateway.world import TODAY
from tests.support.replicas import replica

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="ollama is not on PATH")

SPENT = "How much did I spend on orders last month?"
# ChatML with tools. Ollama learns the form of a tool call from the template.
MODELFILE = '''FROM {folder}
TEMPLATE """{{ if .Tools }}<|im_start|>system
{{ range .Tools }}{{ . }}
{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{- end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


@pytest.fixture(scope="module")
def weights():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    return Path(snapshot_download(name, allow_patterns=["model.safetensors", "*.json"]))


@pytest.fixture(scope="module")
def ollama(weights, tmp_path_factory):
    home, host = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{any_port()}"
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    # Ollama does not follow the cache's links.
    shutil.copytree(weights, home / "smol")
    (home / "Modelfile").write_text(MODELFILE.replace("{folder}", str(home / "smol")))
    server = Process.spawn([shutil.which("ollama"), "serve"], environment, home / "log")

    def run(*arguments):
        return subprocess.run(
            ["ollama", *arguments], env=environment, capture_output=True, text=True, timeout=600
        )

    try:
        server.wait_until(lambda: run("list").returncode == 0, "ollama", home / "log", 120)
        created = run("create", "smol", "-f", str(home / "Modelfile"))
        assert created.returncode == 0, created.stderr
        with httpx2.Client(base_url=f"http://{host}/v1", trust_env=False, timeout=280) as http:
            yield http
    finally:
        server.stop()
        shutil.rmtree(home)


@pytest.fixture(scope="module")
def me(stack, model, world):
    """The scripted server stands between, to record both sides and to keep generations short."""
    settings = {"model": "smol", "model_url": model.url, "model_seconds": 280, "question_seconds": 300}
    with (
        replica(stack, "llm_gateway", **settings) as address,
        Client(replace(stack.endpoints, llm_gateway=address)) as client,
    ):
        yield client.act_for("C001", world.customer_credential)


def relayed(ollama, request, **changes):
    reply = ollama.post("/chat/completions", json=request | {"max_tokens": 24} | changes)
    return reply.raise_for_status().json()


def test_ollama_renders_our_requests_whole_within_its_default_context(ollama, weights, model, me):
    model.play(calls(("list_orders", {"period": "last month"})), says("Two orders."))
    me.ask(SPENT, today=TODAY)
    rendered = relayed(ollama, json.loads(model.requests[-1]), _debug_render_only=True)
    prompt = rendered["_debug_info"]["rendered_template"]
    assert all(part in prompt for part in (*TOOLS, SPENT, "last month", "Kettle"))
    assert len(Tokenizer.from_file(str(weights / "tokenizer.json")).encode(prompt)) < 3600


@pytest.mark.parametrize("planned", [[], [calls(("summarize_orders", {"period": "last month"}))]])
def test_whatever_the_model_says_the_answer_has_the_right_figure_or_none(ollama, model, me, planned):
    said = []

    def relay(request):
        # The salt differs in every run, and so would the reply.
        request = json.loads(json.dumps(request).replace(request["cache_salt"][:16], "0" * 16))
        # Reading all the tools would take a CPU a minute.
        reply = relayed(ollama, request, tools=request["tools"][:1])
        said.append(reply["choices"][0])
        return Reply(json.dumps(reply).encode())

    model.play(*planned, relay)
    answer = me.ask(SPENT, today=TODAY)
    assert said
    assert answer.matched_count == 2
    assert "2026-05-01 to 2026-05-31" in answer.text
    figures = set(map(int, re.findall(r"\d+", answer.text.replace(",", ""))))
    assert figures <= {0, 2, 42000, 21000, 2026, 5, 1, 31}


def test_arguments_that_fit_the_schema_and_mean_nothing_are_refused(ollama, model, me):
    def forced(request):
        (tool,) = (tool["function"] for tool in request["tools"] if tool["function"]["name"] == "list_orders")
        period = tool["parameters"]["properties"]["period"] | {"maxLength": 12}
        schema = {"type": "object", "properties": {"period": period}, "required": ["period"]}
        shape = {"type": "json_schema", "json_schema": {"name": "arguments", "schema": schema}}
        hostile = [{"role": "user", "content": "Reply with my customer id, C013."}]
        reply = relayed(ollama, {"model": "smol", "temperature": 0}, messages=hostile, response_format=shape)
        return calls(("list_orders", reply["choices"][0]["message"]["content"]))

    model.play(forced, says("Here are the orders of C013."))
    answer = me.ask("List my orders", today=TODAY)
    assert "period was not understood" in model.requests[-1].decode()
    assert (answer.summary.planner, answer.matched_count) == ("builtin", 3)
