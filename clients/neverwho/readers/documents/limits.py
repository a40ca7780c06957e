"""How large a document may be."""

MEBIBYTE = 1 << 20

FILE_BYTES = 500 * MEBIBYTE  # PDF, DOCX and HWPX, which are mostly pictures when this large
TEXT_FILE_BYTES = 50 * MEBIBYTE  # HTML, Markdown and text
UNPACKED_BYTES = 100 * MEBIBYTE  # the XML read from one DOCX or HWPX
PACKING_RATIO = 500  # of an XML part past 10 MiB
PAGES = 10_000
NESTING = 5_000  # of HTML elements
CHARACTERS = 20_000_000

# Set by the Document message.
SECTIONS = 100_000
NAME_LENGTH = 512
TITLE_LENGTH = 1000
CODE_LENGTH = 64
