"""docs list, show, relabel and delete."""

import click

from neverwho.cli import connect
from neverwho.cli.access import access_options, described, required_access
from neverwho.cli.output import print_table, show
from neverwho.common.narrowing import to_json
from neverwho.v1 import retrieval_admin_pb2 as admin_pb
from neverwho.v1 import retrieval_pb2 as pb


@click.group()
def docs() -> None:
    """List, show, relabel and delete documents."""


@docs.command("list")
@connect.person_options
def list_documents() -> None:
    """List the documents that one person may read."""
    session, everything, page_token = connect.person(), pb.ListDocumentsResponse(), ""
    while True:
        page = session.retrieval.ListDocuments(pb.ListDocumentsRequest(page_size=50, page_token=page_token))
        everything.documents.extend(page.documents)
        everything.matched_count, page_token = page.matched_count, page.next_page_token
        if not page_token:
            break
    rows = [(each.name, each.title, each.clause_count, each.passage_count) for each in everything.documents]
    nothing = f"No documents.{connect.customer_hint(session)}"
    show(
        to_json(everything),
        (lambda: print_table(("name", "title", "clauses", "passages"), rows)) if rows else nothing,
    )


@docs.command("show")
@click.argument("name")
@connect.person_options
def show_document(name: str) -> None:
    """Show a document's clauses. One that is hidden is not found, like one that does not exist."""
    outline = connect.person().retrieval.GetOutline(pb.GetOutlineRequest(document=name))
    if not outline.found:
        raise click.ClickException("the document was not found: check its name with `neverwho docs list`")
    rows = [(clause.code, clause.title, clause.page or "") for clause in outline.clauses]
    headings = "\n".join(outline.headings) or "It has no numbered clauses and no headings."
    show(to_json(outline), (lambda: print_table(("clause", "title", "page"), rows)) if rows else headings)


@docs.command()
@connect.tenant_options
def labels() -> None:
    """List every document's name and label, as an admin."""
    replies = connect.admin().retrieval_admin.ListStoredDocuments(admin_pb.ListStoredDocumentsRequest())
    stored = [document for reply in replies for document in reply.documents]
    rows = [(each.name, each.document_id, described(each.access)) for each in stored]
    show({"documents": list(map(to_json, stored))}, lambda: print_table(("name", "id", "access"), rows))


@docs.command()
@click.argument("name")
@access_options
@connect.tenant_options
def relabel(name: str) -> None:
    """Change who may see a document. It holds for the very next request."""
    request = admin_pb.RelabelDocumentRequest(name=name, access=required_access())
    reply = connect.admin().retrieval_admin.RelabelDocument(request)
    show(to_json(reply), f"{name} is now for {described(request.access)}.")


@docs.command()
@click.argument("name")
@connect.tenant_options
def delete(name: str) -> None:
    """Delete a document, with its text, vectors and postings."""
    reply = connect.admin().retrieval_admin.DeleteDocument(admin_pb.DeleteDocumentRequest(name=name))
    show(to_json(reply), f"Deleted {name}.")
