"""Real console processes, and callers that speak to them as the console's own pages do."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import quote

import httpx2

from neverwho.v1.auth_pb2 import Groups, PutUsersRequest, UserChange
from neverwho.v1.retrieval_admin_pb2 import Document, Section

PASSWORD = "correct horse battery"
COMMAND = [sys.executable, "-m", "neverwho.cli"]


@contextmanager
def console_process(*arguments, **settings):
    """Yields the process, with its `url`. `console_url="x"` sets NEVERWHO_CONSOLE_URL."""
    variables = {f"NEVERWHO_{name.upper()}": str(value) for name, value in settings.items()}
    with subprocess.Popen(
        [*COMMAND, "console", *map(str, arguments or ("--port", 0))],
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            (process.url,) = re.findall(r"https?://\S+", process.stdout.readline())
            yield process
        finally:
            process.terminate()


class Visitor(httpx2.Client):
    def __init__(self, url, origin=None, **options):
        headers = {"Origin": origin or url, "X-Neverwho-Console": "1"}
        super().__init__(base_url=url, headers=headers, trust_env=False, timeout=120, **options)

    def api(self, path, **fields):
        reply = self.post(f"/api/{path}", json=fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def sign_in(self, tenant, user):
        self.api("sign-in", tenant=tenant.name, user=user, password=PASSWORD)
        return self

    def ask(self, question):
        return [json.loads(line) for line in self.post("/api/ask", json={"question": question}).iter_lines()]

    def upload(self, name, content, replace=False, **access):
        header = quote(json.dumps({"name": name, "access": access, "replace": replace}))
        return self.post("/api/admin/upload", content=content, headers={"X-Neverwho-Upload": header})


def put_user(tenant, user, groups=(), **fields):
    change = UserChange(id=user, groups=Groups(names=groups), password=PASSWORD, **fields)
    tenant.admin.directory.PutUsers(PutUsersRequest(users=[change]))


def put_document(tenant, name, text, access, title="Rule"):
    document = Document(name=name, title=title, sections=[Section(clause="1.1", title=title, text=text)])
    tenant.admin.put_document(document, access)
