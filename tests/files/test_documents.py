"""Slides, handout, stills and the kit's text files, each read back by another library."""

import csv
import re
import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import av
import numpy as np
import pytest
import srt
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from markovreel import render
from markovreel.scenes.files.texts import clock, write_table
from markovreel.scenes.stories.story import Table

TINY = {"size": "320x180", "fps": 5, "duration": 3}


def squeezed(text):
    return "".join(text.split())


def test_slides_play_the_whole_clip_and_stop_before_the_reveal(clip, decode):
    slides = list(Presentation(clip.path.with_suffix(".pptx")).slides)
    beats = clip.story.timeline.beats
    titles = [
        title
        for beat in beats
        for title in ["What happens next?"] * beat.reveal + [beat.section] * bool(beat.section)
    ]
    assert "What happens next?" in titles
    assert [slide.shapes.title.text for slide in slides] == titles
    assert all(slide.element.xpath(".//p:pic//p:cNvPr/@descr")[0] for slide in slides)
    notes = "\n".join(slide.notes_slide.notes_text_frame.text for slide in slides)
    assert all(beat.caption in notes and beat.shows in notes for beat in beats)
    relations = [r for s in slides for r in s.part.rels.values() if r.reltype.endswith("/video")]
    played = []
    for relation in relations:
        played += (frames := decode(BytesIO(relation.target_part.blob)))
        with av.open(BytesIO(relation.target_part.blob)) as container:
            assert container.streams.video[0].frames == len(frames), "it needs a hidden lead-in"
    assert np.array_equal(played, decode(clip.path))


def test_handout_has_a_vector_page_with_real_text_for_each_beat(clip):
    handout, beats = PdfReader(clip.path.with_suffix(".pdf")), clip.story.timeline.beats
    assert handout.metadata.title == clip.story.title
    for page, beat in zip(handout.pages, beats, strict=True):
        assert not page.images
        assert (page.mediabox.width, page.mediabox.height) == (960, 540)
        assert squeezed(beat.caption) in squeezed(page.extract_text()).replace("ﬁ", "fi")
    bookmarks = [(b.title, handout.get_destination_page_number(b)) for b in handout.outline]
    assert bookmarks == [(beat.section, n) for n, beat in enumerate(beats) if beat.section]


def test_handout_adds_the_captions_that_the_picture_lacks(tmp_path):
    page = PdfReader(render("surfer", output=tmp_path / "a.pdf", no_captions=True).path).pages[0]
    assert page.mediabox.height > 580


def test_stills_are_of_the_closing_frame_or_the_time_given(clip, drawn, psnr, tmp_path):
    assert psnr(np.asarray(Image.open(clip.path.with_suffix(".png"))), drawn[-1]) > 60
    root = ElementTree.parse(clip.path.with_suffix(".svg")).getroot()
    assert root.find("{*}title").text == clip.story.title
    assert root.find(".//{*}image") is None
    early = render("surfer", output=tmp_path / "a.svg", at=1)
    description = ElementTree.parse(early.path).find("{*}desc").text
    assert description.startswith(early.story.timeline.beats[0].caption)


def test_a_still_imports_no_other_writer(tmp_path):
    script = (
        "import sys, markovreel; markovreel.render('surfer', output='a.png', quality='l');"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    writers = ("videos", "page", "slides", "handout")
    unwanted = {"pptx", "jinja2", *(f"markovreel.scenes.files.{name}" for name in writers)}
    assert "markovreel.scenes.files.stills" in loaded.split()
    assert unwanted.isdisjoint(loaded.split())


def test_srt_has_every_caption_and_no_markup(clip, kit):
    timeline = clip.story.timeline
    found = list(srt.parse((kit / "week-1.srt").read_text("utf-8")))
    assert [s.content.replace("\u2060", "") for s in found] == [b.caption for b in timeline.beats]
    assert [s.start.total_seconds() for s in found] == pytest.approx(timeline.starts, abs=1e-3)
    assert not any(re.search(r"-->|</?\w|\{\{", s.content) for s in found)


def test_transcript_has_the_words_and_the_numbers(clip, kit):
    text = (kit / "week-1-transcript.txt").read_text("utf-8")
    assert all(b.caption in text and b.shows in text for b in clip.story.timeline.beats)
    # π = (1, 1, 2, 2) / 6 solves the balance equations of this chain.
    assert "=1+1: 1/3" in text
    assert "-->: 1/6" in text


def test_csv_has_the_numbers_and_no_formula(kit):
    with (kit / "data/ranking.csv").open(encoding="utf-8-sig", newline="") as file:
        exact = {row["state"]: float(row["exact"]) for row in csv.DictReader(file)}
    assert exact == pytest.approx(
        {"</script>": 1 / 6, "'-->": 1 / 6, "{{x}}": 1 / 3, "'=1+1": 1 / 3}
    )


def test_negative_numbers_stay_numbers_in_csv(tmp_path):
    write_table(Table("t", ["-1", "@a", "-1+1"], [[-0.5, "-2", "+x"]]), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text("utf-8-sig").split() == ["-1,'@a,'-1+1", "-0.5,-2,'+x"]


@pytest.mark.parametrize(("seconds", "shown"), [(7.9, "0:07"), (750, "12:30"), (3723, "1:02:03")])
def test_clock(seconds, shown):
    assert clock(seconds) == shown


def test_snippets_keep_names_as_text(clip, kit):
    snippets = sorted((kit / "snippets").iterdir())
    assert len(snippets) == 8
    for path in snippets:
        source = path.read_text("utf-8")
        assert not re.search(r"\{\{|\$|</script|<b>", source), path.name
        unfenced = re.sub(r"(?m)^```.*$", "", source)
        page = BeautifulSoup(MarkdownIt().render(unfenced), "html.parser")
        assert all(beat.caption in page.text for beat in clip.story.timeline.beats), path.name
        if path.name != "jupyter-book-2.txt":
            assert page.video["title"] == clip.story.title
            assert page.track["src"].endswith("week%201/week-1.vtt")


def test_snippets_use_the_base_url_and_only_what_platforms_keep(tmp_path):
    base = "https://example.edu/my course"
    folder = render("surfer", output=f"{tmp_path}/kit/", base_url=base, **TINY).path
    for path in (folder / "snippets").iterdir():
        addresses = re.findall(r'(?:(?:src|href|poster)="|\{iframe\} )([^"\n]+)', path.read_text())
        assert addresses
        for address in addresses:
            assert (folder / address.removeprefix("https://example.edu/my%20course/")).is_file()
            assert address.startswith("https:")
    for name, stripped in (
        ("canvas", "<script|<button|autoplay"),
        ("moodle", "details|iframe|data:"),
    ):
        assert not re.search(stripped, (folder / f"snippets/{name}.txt").read_text())


def test_pages_and_snippets_name_the_language_of_the_captions(tmp_path):
    render("coin", output=f"{tmp_path}/kit/", language="pt-BR", **TINY)
    for name in ("index.html", "snippets/plain.txt"):
        page = BeautifulSoup((tmp_path / "kit" / name).read_text("utf-8"), "html.parser")
        assert page.track["srclang"] == "pt-BR"
        line = page.find_all("li")[-1]
        assert (line.find(lang=True) or line.find_parent(lang=True))["lang"] == "pt-BR"


def test_control_characters_break_no_format(tmp_path):
    outputs = [tmp_path / "a.pptx", tmp_path / "a.svg", tmp_path / "a.pdf"]
    render("surfer", output=outputs, title="a\x00b\n\nc\x1b" + "d" * 300, **TINY)
    assert Presentation(outputs[0]).core_properties.title.startswith("a b c ddd")
    assert ElementTree.parse(outputs[1]).find("{*}title").text.startswith("a b c ddd")
    assert PdfReader(outputs[2]).metadata.title.startswith("a b c ddd")
