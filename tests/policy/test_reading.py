import gzip
import io
import zipfile

import pytest

from joulecast.errors import UserError
from joulecast.policy.reading.dates import read_dates
from joulecast.policy.reading.formats import extract
from joulecast.policy.reading.layout import running_text
from joulecast.policy.reading.sources import read_documents
from joulecast.spec.policies import Corpus
from policy_corpora import document, write_lines

BODY = (
    "Each utility shall offer rebates to households that install heat pumps, and shall report on them yearly."
)


def read(path, **options):
    documents, notices = read_documents(Corpus(path=path, **options), ("policies", "policy"))
    return {each.id: each for each in documents}, " ".join(notice.text for notice in notices)


def pdf(pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        stream = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<<{page}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * page} 0 R" for page in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def docx(body):
    content = io.BytesIO()
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>')
    return content.getvalue()


def test_json_lines_gzip_and_csv_give_the_same_documents(tmp_path):
    rows = [document("01", 2018, draft=False), document("NA", draft=True), document("3", draft=False)]
    plain = write_lines(tmp_path / "a.jsonl", rows)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    lines = ["ID;Date;Text;draft", *(";".join(map(str, row.values())) for row in rows)]
    (tmp_path / "a.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    found = [read(tmp_path / name, where="not draft")[0] for name in ("a.jsonl", "a.jsonl.gz", "a.csv")]
    assert found[0] == found[1] == found[2]
    assert list(found[0]) == ["01", "3"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "A law."}\n{"text": oops}\n', "a.jsonl:2: This is not valid JSON"),
        ('{"body": "A law."}', "no field 'text'"),
        ('{"text": "A law."}\n\n{"text": "Another.", "date": "soon"}', "a.jsonl:3: The date 'soon'"),
        ('{"text": "A law.", "date": "01/02/2020"}', "day first or month first"),
        ('{"id": 1, "text": "A law."}\n{"id": 1, "text": "Another."}', "share the id '1'"),
        ('{"text": "%s"}' % ("word " * 400_001), "longer than the limit"),
        ('{"id": "scan", "text": ""}', "no documents. scan was not read"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(tmp_path, content, message):
    (tmp_path / "a.jsonl").write_text(content)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["2018", "2018年", "2018.0"], "2018"),
        (["2018-03", "2018年3月", "March 2018", "201803", "03/2018"], "2018-03"),
        (
            ["2018-03-14T09:00:00Z", "2018年3月14日", "14 Mar 2018", "March 14, 2018", "20180314"],
            "2018-03-14",
        ),
        (["3/14/2018", "2018/3/14", "43173"], "2018-03-14"),
        (["14.03.2018"], "2018-03-14"),
    ],
)
def test_dates_keep_their_precision(written, meant):
    assert {str(each) for each in read_dates(written, range(len(written)), "date", None)} == {meant}


def test_duplicates_count_once_at_their_earliest_date(tmp_path):
    rows = [
        {"id": "repost", "title": "Rebates", "date": "2016-01-01", "text": BODY.upper(), "region": "A"},
        {"id": "first", "title": "Rebates", "date": "2015-01-01", "text": BODY, "region": "A"},
        {"id": "undated", "text": BODY.replace(" ", "  "), "region": "A"},
        {"id": "elsewhere", "title": "Rebates", "date": "2015-01-01", "text": BODY, "region": "B"},
        {"id": "renewal", "title": "Rebates for 2017", "date": "2017-01-01", "text": BODY, "region": "A"},
    ]
    documents, notices = read(write_lines(tmp_path / "a.jsonl", rows), entity="region")
    assert list(documents) == ["first", "elsewhere", "renewal"]
    assert "'repost' duplicates 'first'" in notices


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".txt", BODY.replace("that ", "that\r\n").encode("utf-16")),
        (".md", f"---\ndate: 2020\n---\n{BODY.replace('rebates', '**[rebates](page.html)**')}".encode()),
        (
            ".html",
            f"<nav><a href=/>Home</a></nav><p>{BODY}<del> Old.</del></p><footer>Contact</footer>".encode(),
        ),
        (
            ".xml",
            f"<act><meta>New</meta><p>{BODY.replace('rebates', '<term>rebates</term>')}</p></act>".encode(),
        ),
        (".docx", docx(f"<w:p><w:t>{BODY[:9]}</w:t><w:delText>Old</w:delText><w:t>{BODY[9:]}</w:t></w:p>")),
        (".pdf", pdf([[BODY[:51], BODY[52:]]])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_text(suffix, content):
    assert extract(content, suffix)["text"] == BODY


def test_running_heads_and_line_numbers_are_dropped():
    words = BODY.split()
    pages = [
        [
            "2026 STATE OF EXAMPLE",
            *(f"{line} {word}" for line, word in enumerate(words[start : start + 6], 1)),
            f"- {start} -",
        ]
        for start in (0, 6, 12)
    ]
    assert extract(pdf(pages), ".pdf")["text"] == BODY
    numbered = "".join(f"<span>{line:02}</span> {word} " for line, word in enumerate(words))
    assert extract(f"<main><p>{numbered}</p></main>".encode(), ".html")["text"] == BODY


def test_a_table_of_years_keeps_its_numbers():
    table = "\n".join(f"{year} Target of {year - 2000} percent." for year in range(2020, 2030))
    assert running_text([table]) == table


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    declared = (
        f'<!ENTITY a "laugh"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "{(tmp_path / "private.txt").as_uri()}">'
    )
    content = f"<!DOCTYPE x [{declared}]><x>Rebates &b;&c;apply.</x>"
    assert extract(content.encode(), ".xml")["text"] == "Rebates apply."


def test_a_folder_takes_its_manifest_and_names_what_it_cannot_read(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.txt").write_bytes("国家鼓励电力用户节约用电，对节能改造项目给予补贴。".encode("gbk"))
    (tmp_path / "2019-05-06 rebates.md").write_text(f"# Rebate act\n\n{BODY}")
    (tmp_path / "plan 2030.txt").write_text("A plan for the grid.")
    (tmp_path / "scan.pdf").write_bytes(pdf([[]]))
    (tmp_path / "legacy.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    (tmp_path / "broken.docx").write_bytes(b"PK")
    (tmp_path / "manifest.csv").write_text(
        "file,id,date,region\nold\\a.txt,a,2018,North\ngone.txt,b,2019,South\n"
    )
    documents, notices = read(tmp_path, entity="region")
    assert {name: (each.title, str(each.date), each.entities) for name, each in documents.items()} == {
        "a": ("a", "2018", ("North",)),
        "2019-05-06 rebates.md": ("Rebate act", "2019-05-06", ()),
        "plan 2030.txt": ("plan 2030", "None", ()),
    }
    assert documents["a"].text.startswith("国家鼓励")
    for said in ("scan.pdf was not read", "needs OCR", "legacy.doc was", "broken.docx was", "'gone.txt'"):
        assert said in notices
