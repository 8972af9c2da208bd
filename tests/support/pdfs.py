"""Small PDFs, written out by hand so that a test says exactly what a page draws."""

import zlib
from io import BytesIO

from pypdf import PdfWriter

FONTS = (
    "/Text << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    "/Code << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>"
)
PICTURE = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID ( EI Q "


def text(*lines, x=72, y=700, size=10, font="Text"):
    shown = " T* ".join(f"<{line.encode('cp1252').hex()}> Tj" for line in lines)
    return f"BT /{font} {size} Tf {size * 1.2} TL {x} {y} Td {shown} ET "


def stream(content, entries=""):
    """Text is compressed. Bytes are taken to be so already."""
    data = zlib.compress(content.encode("latin-1")) if isinstance(content, str) else content
    return b"<< /Length %d /Filter /FlateDecode %b >>\nstream\n%b\nendstream" % (
        len(data),
        entries.encode(),
        data,
    )


def pdf(*pages, fonts="", resources="", catalog="", page_entries="", objects=()):
    """`objects` are numbered from 3."""
    first = 3 + len(objects)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(pages)))
    parts = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 595 842]"
        f" /Resources << /Font << {FONTS} {fonts} >> {resources} >> >>",
        *objects,
    ]
    for content in pages:
        parts += [
            f"<< /Type /Page /Parent 2 0 R /Contents {len(parts) + 2} 0 R {page_entries} >>",
            stream(content),
        ]
    file, table = bytearray(b"%PDF-1.7\n"), b"0000000000 65535 f \n"
    for number, part in enumerate(parts, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%b\nendobj\n" % (number, part.encode() if isinstance(part, str) else part)
    ending = b"xref\n0 %d\n%btrailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(file + ending % (len(parts) + 1, table, len(parts) + 1, len(file)))


def amended(file, change):
    """The file after `change` has had its way with a `PdfWriter`."""
    writer, output = PdfWriter(clone_from=BytesIO(file)), BytesIO()
    change(writer)
    writer.write(output)
    return output.getvalue()


def report(pages=250, facts=None):
    """A long file with a running head. `facts` maps page numbers to a line that only they have."""
    filler = ["Ropes, sails and rigging are inspected by the crew before every departure from the pier."] * 8
    return pdf(
        *(
            text(f"Harbour report, page {number}", y=800)
            + text(*filler, (facts or {}).get(number, "No more."))
            for number in range(1, pages + 1)
        )
    )


def hostile_pdfs():
    """By name: files that would take a reader all its time or memory."""
    packer = zlib.compressobj()
    bomb = b"".join(packer.compress(b"q " * (1 << 19)) for _ in range(300)) + packer.flush()
    fan_out = [
        stream("/Next Do " * 50, f"/Subtype /Form /Resources << /XObject << /Next {number + 1} 0 R >> >>")
        for number in range(3, 13)
    ]
    return {
        "bomb": pdf(bomb),
        "forms": pdf(
            *["/Next Do"] * 20, resources="/XObject << /Next 3 0 R >>", objects=[*fan_out, stream("")]
        ),
        "cycle": pdf("").replace(b"/Kids [3 0 R]", b"/Kids [2 0 R]"),
        "cut": report(3)[:300],
    }
