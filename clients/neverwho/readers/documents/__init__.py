"""Reads PDF, DOCX, HWPX, HTML, Markdown and text into clauses.

Each format's module yields the same stream of blocks; one clause finder works on that stream.
"""

from neverwho.readers.documents.finding import DocumentFile, Found, find_documents
from neverwho.readers.documents.manifest import Manifest, read_manifest
from neverwho.readers.documents.reading import Reading, read_document

__all__ = ["DocumentFile", "Found", "Manifest", "Reading", "find_documents", "read_document", "read_manifest"]
