"""Planning and composing with any OpenAI-compatible server, whose every output is untrusted.

`server` talks to it, `transcript` fits what it is shown into its context, `arguments` and `plans` check
what it asks for, `grounding` and `writing` check what it says, and `answerer` falls back when one says no.
"""
