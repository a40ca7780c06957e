"""Short ways to look at what was read."""

from neverwho.readers.documents import read_document


def read(folder, name, content, **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_document(path, name, **options)


def titles(reading):
    """Each code with its title, in order."""
    found = {}
    for section in reading.document.sections:
        if section.clause:
            found.setdefault(section.clause, section.title)
    return found


def text_of(reading, code=None):
    return "\n".join(section.text for section in reading.document.sections if code in (None, section.clause))
