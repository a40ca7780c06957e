import io
import zipfile

import docx
import pytest

from neverwho.readers.errors import ReadError
from tests.readers.documents.reading import read, text_of, titles

W = 'xmlns="urn:w" xmlns:w="urn:w"'


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def word(body, prolog="", **parts):
    link = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{link}</Relationships>",
            "word/document.xml": f"{prolog}<document {W}><body>{body}</body></document>",
            **{f"word/{name}.xml": f"<{name} {W}>{xml}</{name}>" for name, xml in parts.items()},
        }
    )


def p(text, properties=""):
    return f"<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>"


def numbered(text, depth=0, list_id=1):
    return p(text, f'<numPr><ilvl w:val="{depth}"/><numId w:val="{list_id}"/></numPr>')


def numbering(*levels):
    xml = "".join(
        f'<lvl w:ilvl="{depth}"><start w:val="1"/><numFmt w:val="{style}"/><lvlText w:val="{text}"/></lvl>'
        for depth, (style, text) in enumerate(levels)
    )
    restart = '<lvlOverride w:ilvl="0"><startOverride w:val="1"/></lvlOverride>'
    return (
        f'<abstractNum w:abstractNumId="0">{xml}</abstractNum>'
        '<num w:numId="1"><abstractNumId w:val="0"/></num>'
        f'<num w:numId="2"><abstractNumId w:val="0"/>{restart}</num>'
    )


def test_word_headings_bold_paragraphs_and_tables(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_heading("Key policy", 0)
    document.add_heading("1.1 Keys", 1)
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Rotation", "90 days"
    document.add_paragraph().add_run("1.2 Doors").bold = True
    document.add_paragraph("Lock them", "List Number")
    document.add_paragraph("Check them", "List Number")
    document.save(data := io.BytesIO())
    reading = read(tmp_path, "a.docx", data.getvalue())
    assert (reading.document.title, titles(reading)) == ("Key policy", {"1.1": "Keys", "1.2": "Doors"})
    assert text_of(reading, "1.1") == "1.1 Keys\n\nRotation | 90 days"
    assert text_of(reading, "1.2") == "1.2 Doors\n\n1. Lock them\n2. Check them"
    assert "Running" not in text_of(reading)


def test_automatic_numbers_through_styles(tmp_path):
    styles = "".join(
        f'<style w:styleId="H{n}"><name w:val="heading {n}"/>'
        f'<pPr><numPr><ilvl w:val="{n - 1}"/><numId w:val="1"/></numPr></pPr></style>'
        for n in (1, 2)
    )
    headings = [(1, "Access"), (2, "Keys"), (2, "Doors"), (1, "Logs"), (2, "Age")]
    body = "".join(p(text, f'<pStyle w:val="H{n}"/>') + p("Text.") for n, text in headings)
    levels = numbering(("decimal", "%1"), ("decimal", "%1.%2"))
    reading = read(tmp_path, "a.docx", word(body, styles=styles, numbering=levels))
    assert titles(reading) == {"1": "Access", "1.1": "Keys", "1.2": "Doors", "2": "Logs", "2.1": "Age"}


def test_automatic_articles_restart(tmp_path):
    body = numbered("(목적) 정한다.") + numbered("(범위)") + numbered("직원", 1) + numbered("임원", 1)
    body += p("부칙") + numbered("(시행일) 시행한다.", list_id=2)
    levels = numbering(("decimal", "제%1조"), ("ganada", "%2."))
    reading = read(tmp_path, "a.docx", word(body, numbering=levels))
    assert titles(reading) == {"제1조": "목적", "제2조": "범위", "부칙 제1조": "시행일"}
    assert text_of(reading, "제2조").endswith("가. 직원\n나. 임원")


def test_changes_fields_boxes_and_notes(tmp_path):
    box = f"<txbxContent>{p('Boxed')}</txbxContent>"
    body = (
        "<sdt><sdtContent><p><r><t>Keep </t></r><del><r><delText>30</delText></r></del>"
        "<ins><r><t>90</t></r></ins><r><instrText>REF x</instrText></r>"
        "<r><rPr><vanish/></rPr><t>hidden</t></r>"
        f"<r><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent>"
        '<footnoteReference w:id="2"/></r></p></sdtContent></sdt>'
    )
    data = word(body, footnotes=f'<footnote w:id="2">{p("Noted")}</footnote>')
    assert text_of(read(tmp_path, "a.docx", data)) == "Keep 90\n\nBoxed\n\nNoted"


def test_external_entities_are_not_read(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    assert text_of(read(tmp_path, "a.docx", word(p("Before&e;"), prolog))) == "Before"


def test_zip_bomb(tmp_path):
    with pytest.raises(ReadError, match="unpacks to more than"):
        read(tmp_path, "a.docx", word("<p/>" * 4_000_000))


def hancom(text, properties=0, extra=""):
    return f'<p paraPrIDRef="{properties}"><run charPrIDRef="0">{extra}<t>{text}</t></run></p>'


def test_hwpx_sections_numbering_and_tables(tmp_path):
    header = (
        '<head><numbering id="1">'
        '<paraHead level="1" start="1" numFormat="DIGIT">제^1조</paraHead></numbering>'
        '<paraPr id="1"><heading type="NUMBER" idRef="1" level="0"/></paraPr></head>'
    )
    running = f"<ctrl><header><subList>{hancom('머리말')}</subList></header></ctrl>"
    cells = "".join(f"<tc><subList>{hancom(text)}</subList></tc>" for text in ("로그", "1년"))
    parts = {
        "Contents/header.xml": header,
        "Contents/section10.xml": f"<sec>{hancom('(기간) 같다.', 1, f'<tbl><tr>{cells}</tr></tbl>')}</sec>",
        "Contents/section2.xml": f"<sec>{hancom('(목적)<fwSpace/>정<markpenBegin/>한다.', 1, running)}</sec>",
    }
    reading = read(tmp_path, "a.hwpx", zipped(parts))
    assert titles(reading) == {"제1조": "목적", "제2조": "기간"}
    assert text_of(reading) == "제1조 (목적) 정한다.\n제2조 (기간) 같다.\n\n로그 | 1년"


def test_encrypted_hwpx(tmp_path):
    parts = {"META-INF/manifest.xml": "<manifest><file-entry><encryption-data/></file-entry></manifest>"}
    with pytest.raises(ReadError, match="encrypted"):
        read(tmp_path, "a.hwpx", zipped(parts))
