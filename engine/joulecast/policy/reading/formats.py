"""The text of one document, from the bytes of a text, Markdown, HTML, PDF, DOCX or XML file."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from joulecast.data.reading.files import decode, unzipped
from joulecast.errors import UserError
from joulecast.policy.reading.layout import counting_up, running_text
from joulecast.policy.sentences import has_words

Record = dict[str, str]
MOST_BYTES = 50_000_000
MOST_PDF_PAGES = 3000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_BODY = "word/document.xml"
_INLINE_XML = re.compile(
    r"a|b|i|u|em|strong|span|su[bp]|term|quote|date|.*ref|.*-name|short-?title|inline|ins|sponsor|italic|bold"
)


class Unreadable(Exception):
    """Says why a file has no text to give."""


def extract(content: bytes, suffix: str) -> Record:
    """`text`, and any `title` and `date` that the file itself declares."""
    if suffix not in FORMATS:
        raise Unreadable(f"{suffix or 'this kind of'} files are not read; save it as DOCX, PDF or text")
    try:
        record = FORMATS[suffix](content)
    except UserError as error:
        raise Unreadable(error.problems[0].what.rstrip(".")) from None
    if not has_words(record["text"]):
        raise Unreadable("it has no text" + ("; a scan needs OCR first" if suffix == ".pdf" else ""))
    return {field: str(value) for field, value in record.items()}


def _plain(content: bytes) -> Record:
    return {"text": running_text(decode(content).split("\f"))}


def _markdown(content: bytes) -> Record:
    from markdown_it import MarkdownIt

    text, record = decode(content).replace("\r\n", "\n"), {}
    if front := re.match(r"---\n(.{0,10000}?)\n---\n", text, re.DOTALL):
        record = {key: value.strip(" '\"") for key, value in re.findall(r"(?m)^(\w+): (.*)$", front[1])}
        text = text[front.end() :]
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    lines = [
        "".join(
            "\n" if part.type.endswith("break") else part.content
            for part in block.children or ()
            if part.type != "html_inline"
        )
        for block in blocks
    ]
    heading = next((lines[at + 1] for at, block in enumerate(blocks) if block.tag == "h1"), "")
    return {"title": heading} | record | {"text": "\n\n".join(filter(None, lines))}


def html_tree(content: bytes) -> Any:
    from lxml import etree, html

    try:
        return html.document_fromstring(decode(content).encode(), parser=html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        raise Unreadable("it has no text") from None


def _html(content: bytes) -> Record:
    with warnings.catch_warnings(action="ignore"):  # about proxies, which it never uses here
        import trafilatura
        from htmldate import find_date

    tree = html_tree(content)
    title = " ".join(tree.xpath("string((//h1[not(ancestor::nav)])[1][count(//h1) = 1])").split())
    title = title or " ".join(tree.xpath("string(//title)").split())
    date = find_date(html_tree(content), extensive_search=False, original_date=True, min_date="1900-01-01")
    numbers = [
        span for span in tree.iter("span", "font") if re.fullmatch("[0-9]{1,3}", (span.text or "").strip())
    ]
    line_numbers = [numbers[at] for at in counting_up([int(span.text) for span in numbers])]
    for element in [*line_numbers, *tree.iter("nav", "footer", "aside", "del", "s", "strike")]:
        element.drop_tree()
    text = trafilatura.extract(tree, include_comments=False, deduplicate=False) or ""
    return {"title": title, "date": date or "", "text": running_text([text])}


def _pdf(content: bytes) -> Record:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            if len(document) > MOST_PDF_PAGES:
                raise Unreadable(f"it has more than the limit of {MOST_PDF_PAGES:,} pages")
            pages = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError:
        raise Unreadable("it is damaged or needs a password") from None
    text = running_text([re.sub("[\ufffe\x02]", "", page) for page in pages])  # words hyphenated at a margin
    if 2 * sum(map(has_words, pages)) < len(pages):
        raise Unreadable("most of its pages have no text; a scan needs OCR first")
    return {"text": text}


def _xml_root(content: bytes) -> Any:
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"it is not valid XML: {error.msg}") from None
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return root


def _docx(content: bytes) -> Record:
    body = unzipped(content, "The document", 4 * MOST_BYTES, _WORD_BODY).get(_WORD_BODY)
    if body is None:
        raise Unreadable("it is not a Word document")
    marks = {f"{_WORD}p": "\n\n", f"{_WORD}br": "\n", f"{_WORD}tab": " ", f"{_WORD}noBreakHyphen": "-"}
    parts = _xml_root(body).iter(f"{_WORD}t", *marks)
    return {"text": "".join(marks.get(part.tag) or part.text or "" for part in parts).strip()}


def _xml(content: bytes) -> Record:
    root = _xml_root(content)
    declared = "(/*/* | //*[starts-with(local-name(), 'meta')]//*)[local-name() = $field][not(*)]"
    record = {field: root.xpath(f"normalize-space({declared})", field=field) for field in ("title", "date")}
    for element in list(root.iter()):
        name = element.tag.rpartition("}")[2]
        inline = _INLINE_XML.fullmatch(name) or (element.tail or "").strip()
        if name in ("meta", "metadata", "toc", "enum", "num"):
            element.clear(keep_tail=True)
        element.text = ("" if inline else "\n\n") + re.sub(r"\s+", " ", element.text or "")
        element.tail = ("" if inline else "\n\n") + re.sub(r"\s+", " ", element.tail or "")
    return record | {"text": re.sub(r"\n\s+", "\n\n", "".join(root.itertext())).strip()}


FORMATS: dict[str, Callable[[bytes], Record]] = {
    ".txt": _plain,
    ".md": _markdown,
    ".markdown": _markdown,
    ".html": _html,
    ".htm": _html,
    ".shtml": _html,
    ".pdf": _pdf,
    ".docx": _docx,
    ".xml": _xml,
}
