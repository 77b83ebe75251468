"""The example notebook, run by a real kernel."""

import base64
from io import BytesIO
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from PIL import Image

from markovcore import read_chain
from markovreel import render
from markovreel.scenes.files.notebook import diagram_png

EXAMPLE = Path(__file__).parents[2] / "examples" / "weather.ipynb"


def test_the_example_shows_a_diagram_and_a_video(tmp_path):
    notebook = nbformat.read(EXAMPLE, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        out.data for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out
    ]
    [diagram] = [data["image/png"] for data in shown if "image/png" in data]
    assert Image.open(BytesIO(base64.b64decode(diagram))).size == (960, 540)
    page = BeautifulSoup("".join(data.get("text/html", "") for data in shown), "html.parser")
    assert (
        base64.b64decode(page.video["src"].split(",")[1]) == (tmp_path / "weather.mp4").read_bytes()
    )
    assert page.img["src"].startswith("data:image/svg+xml")


def test_a_chain_too_large_to_draw_falls_back_on_its_summary():
    assert diagram_png(read_chain("cycle:5000").chain) is None


def test_a_page_is_shown_whole_and_a_handout_by_its_name(tmp_path):
    tiny = {"size": "320x180", "fps": 2, "duration": 2}
    page = render("surfer", output=tmp_path / "a.html", **tiny)
    frame = BeautifulSoup(page._repr_html_(), "html.parser").iframe
    assert frame["srcdoc"] == page.path.read_text("utf-8")
    handout = render("surfer", output=tmp_path / "a.pdf", **tiny)
    assert handout._repr_html_() is None
    assert "a.pdf" in repr(handout)
