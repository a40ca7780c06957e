"""A LangChain agent over one person's tools.

NEVERWHO_TOKEN=$(neverwho token --as C001) python examples/langchain_agent.py "What did I order last?"

OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL choose the model.
"""

import os
import sys

from langchain.agents import create_agent
from langchain_core.tools import StructuredTool
from langchain_openai import ChatOpenAI

from neverwho.sdk import make_tools

# Who is asking is settled here, before the model sees anything.
functions, schemas = make_tools(os.environ["NEVERWHO_TOKEN"])

# Given the JSON schema, LangChain passes every argument on, and a wrong one is refused.
# With a schema of its own inference it would drop that argument, and so widen the query.
tools = [
    StructuredTool.from_function(function, args_schema=schema["function"]["parameters"])
    for function, schema in zip(functions.values(), schemas, strict=True)
]

agent = create_agent(ChatOpenAI(model=os.environ["OPENAI_MODEL"]), tools)
state = agent.invoke({"messages": [{"role": "user", "content": sys.argv[1]}]})
print(state["messages"][-1].content)
