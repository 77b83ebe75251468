"""Links written with arrows: `a -> b`, `a -> b: 0.5`, `A->B, B->C`, `a <-> b`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markovcore.errors import InputError
from markovcore.reading.delimited import MOST_SHORT_LINES, sample_lines, split_table
from markovcore.reading.link_table import read_links
from markovcore.reading.numerals import is_number, is_whole
from markovcore.reading.request import Request, quoted
from markovcore.reading.table import Row, Table
from markovcore.reading.weights import LinkCollector, Weights

ARROW = re.compile(r"(<-{1,3}>|↔|-{1,3}>|=>|→|⟶|<-{1,3}|←|(?<=\s)--(?=\s))")
_BACKWARD = re.compile(r"<-+|←")
_TWO_WAY = re.compile(r"<-+>|↔|--")
_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r"(^|\s)(#(\s|$)|//).*|^\s*%.*")
_MARKED_WEIGHT = re.compile(r"(.*?)(?:[:=]([^:=]*)|\[(?:\w+ *=)?([^\[]*)\]|\(([^(]*)\))")
_PLACEHOLDER = re.compile("\0(\\d+)\0")


@dataclass
class _Link:
    line: int
    source: str
    target: str
    two_way: bool
    weight: str | None = None


def has_arrows(text: str) -> bool:
    lines = [_QUOTED.sub("q", line) for line in sample_lines(text)]
    return 2 * sum(bool(ARROW.search(line)) for line in lines) >= len(lines) > 0


def read_arrows(text: str, request: Request) -> Weights:
    if _is_long_and_plain(text):
        tabbed = text.replace(";\n", "\n").replace(" -> ", "\t").replace("->", "\t")
        return read_links(split_table(tabbed, "\t"), None, request)
    written = list(_links(text, request))
    has_bare_weights = _has_bare_weights(written)
    links = LinkCollector()
    for link in written:
        target, weight = link.target, link.weight
        if weight is None and has_bare_weights and (parts := _split_last_number(target)):
            target, weight = parts
        source, target = link.source.strip('"'), target.strip('"')
        links.add(source, target, weight, f"line {link.line}")
        if link.two_way and source != target:
            links.add(target, source, weight)
    return links.weights().in_numeric_order()


def _is_long_and_plain(text: str) -> bool:
    """Whether it is worth reading as a table, and means the same as one."""
    if text.count("\n") <= MOST_SHORT_LINES:
        return False
    return not re.search(r"(?m)^(?!(?:[\w./]+ ?-> ?[\w./]+;?|# .*|)$)", text)


def _has_bare_weights(links: list[_Link]) -> bool:
    """Whether a closing number is a weight (a -> b 2) or ends a name (Home -> Page 2)."""
    sources = {link.source for link in links}
    endings = filter(None, (_split_last_number(link.target) for link in links))
    return not any(map(_split_last_number, sources)) and any(
        name in sources or name.endswith('"') or not is_whole(number) for name, number in endings
    )


def _split_last_number(name: str) -> tuple[str, str] | None:
    parts = name.rsplit(maxsplit=1)
    return (parts[0], parts[1]) if len(parts) == 2 and is_number(parts[1]) else None


def _links(text: str, request: Request) -> Iterator[_Link]:
    lines = [Row(n, [_COMMENT.sub("", line).strip()]) for n, line in enumerate(text.split("\n"), 1)]
    targets = set(re.findall(r"[>→] *(#\w+)", text))
    lines = [row for row in lines if row.cells[0] and not _is_commented(row.cells[0], targets)]
    arrowed = [i for i, row in enumerate(lines) if ARROW.search(row.cells[0])]
    if not arrowed:
        return
    start, stop = arrowed[0], arrowed[-1] + 1
    Table(lines, "line").note_skipped(lines[:start] + lines[stop:], request)
    for number, (line,) in lines[start:stop]:
        yield from _line_links(line, number)


def _is_commented(line: str, marked_names: set[str]) -> bool:
    marked = re.findall(r"#\w*", line)
    return line.startswith("#") and len(marked) == 1 and marked[0] not in marked_names


def _line_links(line: str, number: int) -> Iterator[_Link]:
    # Quoted names are set aside, since they may hold commas and arrows.
    names = _QUOTED.findall(line)
    counter = iter(range(len(names)))
    masked = _QUOTED.sub(lambda _: f"\0{next(counter)}\0", line)

    def restored(text: str) -> str:
        return _PLACEHOLDER.sub(lambda match: names[int(match[1])], text).strip()

    masked = re.sub(r"((?:[:=(\[]|[^\s>→] ) *0),(?=\d+ *(?:[,;)\]]|$))", r"\1.", masked)
    for statement in masked.split(";"):
        links: list[_Link] = []
        for piece in filter(None, map(str.strip, statement.split(","))):
            if ARROW.search(piece):
                links += _path(piece, number)
            elif not links:
                raise InputError(
                    f"line {number}: {quoted(restored(piece))} has no arrow. Write it like a -> b."
                )
            elif _is_weight_of(links[-1], piece):
                links[-1].weight = piece
            else:
                target, weight = _split_weight(piece)
                links.append(replace(links[-1], target=target, weight=weight))
        for link in links:
            weight = link.weight and restored(link.weight).strip('"')
            yield _Link(number, restored(link.source), restored(link.target), link.two_way, weight)


def _is_weight_of(link: _Link, piece: str) -> bool:
    """After a comma comes a weight (a -> b, 3) or a further target (1 -> 2, 3)."""
    are_both_whole = is_whole(link.target) and is_whole(piece)
    return link.weight is None and is_number(piece) and not are_both_whole


def _path(piece: str, number: int) -> Iterator[_Link]:
    parts = [part.strip() for part in ARROW.split(piece)]
    parts[-1], weight = _split_weight(parts[-1])
    for left, arrow, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        source, target = (right, left) if _BACKWARD.fullmatch(arrow) else (left, right)
        yield _Link(number, source, target, bool(_TWO_WAY.fullmatch(arrow)), weight)


def _split_weight(text: str) -> tuple[str, str | None]:
    if len(text) < 2000 and (match := _MARKED_WEIGHT.fullmatch(text)):
        name, weight = match[1].strip(), (match[2] or match[3] or match[4] or "").strip()
        is_attached = match[4] is not None and name == match[1] and is_whole(weight)
        is_spaced = match[2] is not None and match[2].startswith(" ") and " " not in weight
        if name and not is_attached and (is_number(weight) or match[3] or is_spaced):
            return name, weight
    return text, None
