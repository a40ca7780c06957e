"""The OpenAI SDK's tool loop over one person's tools.

NEVERWHO_TOKEN=$(neverwho token --as C001) python examples/openai_agent.py "What did I order last?"

OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL choose the model.
"""

import json
import os
import sys

from openai import OpenAI

from neverwho.sdk import make_tools

# Who is asking is settled here, before the model sees anything.
functions, schemas = make_tools(os.environ["NEVERWHO_TOKEN"])

model = OpenAI()
messages = [{"role": "user", "content": sys.argv[1]}]
for _ in range(8):
    completion = model.chat.completions.create(
        model=os.environ["OPENAI_MODEL"], messages=messages, tools=schemas
    )
    reply = completion.choices[0].message
    if not reply.tool_calls:
        print(reply.content)
        break
    messages.append(reply)
    for call in reply.tool_calls:
        result = functions[call.function.name](**json.loads(call.function.arguments))
        messages.append(
            {"role": "tool", "tool_call_id": call.id, "content": json.dumps(result, ensure_ascii=False)}
        )
else:
    sys.exit("The model did not finish.")
