"""Writes docs/reference.md from the protos and the settings; with --check, fails if it is out of date."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from pathlib import Path

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorSet
from grpc_tools import protoc
from pydantic import SecretStr

from neverwho.auth.service import AuthSettings
from neverwho.common import api
from neverwho.common.settings import ServerSettings, Settings, StoreSettings
from neverwho.console.settings import ConsoleSettings
from neverwho.llm_gateway.settings import GatewaySettings
from neverwho.operations.migrate import MigrationSettings
from neverwho.retrieval.service import RetrievalSettings
from neverwho.v1 import errors_pb2, options_pb2

ROOT = Path(__file__).resolve().parent.parent

# Each heading, its settings, and the class whose settings an earlier table has listed.
SETTINGS: Sequence[tuple[str, type[Settings], type[Settings] | None]] = (
    ("Every service", ServerSettings, None),
    ("auth, retrieval and orders", StoreSettings, ServerSettings),
    ("auth", AuthSettings, StoreSettings),
    ("retrieval", RetrievalSettings, StoreSettings),
    ("llm_gateway", GatewaySettings, ServerSettings),
    ("The console", ConsoleSettings, Settings),
    ("The migration job", MigrationSettings, Settings),
)


def proto_comments() -> dict[str, str]:
    """By name, as `Order` or `Order.total`. Generated stubs keep no comments."""
    with tempfile.NamedTemporaryFile() as output:
        includes = [f"-I{ROOT / 'protos'}", f"-I{files('grpc_tools') / '_proto'}"]
        sources = map(str, sorted((ROOT / "protos").rglob("*.proto")))
        protoc.main(["protoc", *includes, "--include_source_info", f"-o{output.name}", *sources])
        parsed = FileDescriptorSet.FromString(output.read())
    comments = {}
    for file in parsed.file:
        for location in file.source_code_info.location:
            if location.leading_comments:
                node, names = file, []
                for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                    node = getattr(node, node.DESCRIPTOR.fields_by_number[number].name)[index]
                    names.append(node.name)
                comments[".".join(names)] = " ".join(location.leading_comments.split())
    return comments


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    for cells in (headers, ["---"] * len(headers), *rows):
        yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
    yield ""


def link(name: str) -> str:
    return f"[{name}](#{name.lower()})" if name != "Struct" else name


def type_of(field: FieldDescriptor) -> str:
    scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    return "list of " * field.is_repeated + (link(field.message_type.name) if field.message_type else scalar)


def limits_of(rule: options_pb2.Rule) -> str:
    limits = (
        rule.required and "required",
        rule.format and options_pb2.Format.Name(rule.format).removeprefix("FORMAT_").lower(),
        rule.max_items and f"≤ {rule.max_items:,} items",
        rule.max_length and f"≤ {rule.max_length:,} characters",
        rule.max and f"≤ {rule.max:,}",
        ", ".join(f"`{choice}`" for choice in rule.choices),
    )
    return "; ".join(limit for limit in limits if limit)


def settings_tables() -> Iterator[str]:
    for heading, settings, listed in SETTINGS:
        yield f"### {heading}\n"
        rows = []
        for name, field in settings.model_fields.items():
            if listed is None or name not in listed.model_fields:
                is_empty = isinstance(field.default, SecretStr) or field.default in (None, "")
                default = "required" if field.is_required() else "" if is_empty else f"`{field.default}`"
                rows.append((f"`NEVERWHO_{name.upper()}`", default, field.description or ""))
        yield from table(("Variable", "Default", "Meaning"), rows)


def lines() -> Iterator[str]:
    comments = proto_comments()
    yield "# Reference\n\nGenerated from the protos and the settings by `make stubs`."
    yield "For commands see `neverwho --help`; for clients' variables see [integrating](integrating.md).\n"
    yield "## Settings\n"
    yield from settings_tables()
    for enum, heading in ((errors_pb2.Reason, "Errors"), (options_pb2.Format, "Formats")):
        name = enum.DESCRIPTOR.name
        yield f"## {heading}\n\n{comments[name]}\n"
        values = [value.name for value in enum.DESCRIPTOR.values if value.number]
        yield from table(
            (name, "Meaning"), [(f"`{v.partition('_')[2]}`", comments[f"{name}.{v}"]) for v in values]
        )
    yield "## Services\n"
    for name, service in api.SERVICES.items():
        yield f"### {name}\n\n{comments[name]}\n"
        rows = [
            (
                method.name + (f" (tool `{tool}`)" if (tool := api.tool_option_of(method).name) else ""),
                "stream of " * method.client_streaming + link(method.input_type.name),
                "stream of " * method.server_streaming + link(method.output_type.name),
                comments.get(f"{name}.{method.name}", ""),
            )
            for method in service.methods
        ]
        yield from table(("RPC", "Request", "Reply", "What it does"), rows)
    yield "## Messages\n"
    for file in dict.fromkeys(service.file for service in api.SERVICES.values()):
        for name, message in file.message_types_by_name.items():
            yield f"### {name}\n"
            if about := comments.get(name) or ("" if message.fields else "It has no fields."):
                yield about + "\n"
            rows = [
                (
                    f"`{f.name}`",
                    type_of(f),
                    limits_of(api.rule_of(f)),
                    comments.get(f"{name}.{f.name}", api.rule_of(f).about),
                )
                for f in message.fields
            ]
            yield from table(("Field", "Type", "Limits", "Meaning"), rows) if rows else ()


if __name__ == "__main__":
    page, text = ROOT / "docs" / "reference.md", "\n".join(lines())
    if "--check" not in sys.argv:
        page.write_text(text, "utf-8")
    elif page.read_text("utf-8") != text:
        sys.exit("docs/reference.md is out of date. Run `make stubs`.")
