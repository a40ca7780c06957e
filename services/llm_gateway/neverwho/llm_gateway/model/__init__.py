"""Planning and composing with any OpenAI-compatible server, whose every output is untrusted.

`server` talks to it, `arguments` checks what it asks for, `transcript` fits what it is shown into
its context, `grounding` checks what it writes, and `answerer` falls back when any of them says no.
"""
