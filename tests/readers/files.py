"""Builds the files that the readers' tests read."""

import io
import zipfile
from decimal import Decimal
from xml.sax.saxutils import escape

from neverwho.readers import orders
from neverwho.readers.options import ReadOptions, Report
from neverwho.v1.orders_admin_pb2 import OwnedOrder


def read_orders(path, options, report):
    return map(OwnedOrder.FromString, orders.read_orders(path, options, report))


def load(reader, folder, content, **options):
    path = folder / "input"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    report = Report()
    return list(reader(path, ReadOptions(**options), report)), report


def total(order):
    return Decimal(order.total) if order.total else sum(Decimal(i.amount or 0) for i in order.items)


def workbook(**sheets):
    """An XLSX file. Each sheet maps references, as A1, to a text or a number."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        names = links = ""
        for n, (name, cells) in enumerate(sheets.items(), 1):
            names += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
            links += f'<Relationship Id="r{n}" Type="{office}/worksheet" Target="worksheets/s{n}.xml"/>'
            body = "".join(
                f'<c r="{at}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
                if isinstance(value, str)
                else f'<c r="{at}"><v>{value}</v></c>'
                for at, value in cells.items()
            )
            sheet = f'<worksheet xmlns="{main}"><sheetData><row>{body}</row></sheetData></worksheet>'
            archive.writestr(f"xl/worksheets/s{n}.xml", sheet)
        book = f'<workbook xmlns="{main}" xmlns:r="{office}"><sheets>{names}</sheets></workbook>'
        root = f'<Relationship Id="r" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("xl/workbook.xml", book)
        for part, body in (("_rels/.rels", root), ("xl/_rels/workbook.xml.rels", links)):
            archive.writestr(part, f'<Relationships xmlns="{package}">{body}</Relationships>')
    return data.getvalue()


def grid(*rows, top=1):
    return {f"{chr(65 + x)}{y}": value for y, row in enumerate(rows, top) for x, value in enumerate(row)}
