"""The manual's links lead somewhere, its reference is current, and its code runs."""

import re
import runpy
import sys
from pathlib import Path
from types import ModuleType

import pytest

from audit import audit, view_of
from markovreel.scenes import registry

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def python_in(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / name).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_reference_is_current():
    expected = "\n".join(runpy.run_path(str(ROOT / "scripts/gallery.py"))["page"]()) + "\n"
    assert (ROOT / "docs/scenes.md").read_text("utf-8") == expected, "run scripts/gallery"


def test_the_mathematics_prints_what_the_page_says(capsys):
    exec(code := python_in("python.md")[1], {})
    assert capsys.readouterr().out.splitlines()[:2] == re.findall(r"# (.*)", code)


def test_the_scene_that_the_architecture_page_adds_works(monkeypatch):
    entry, *sources = python_in("architecture.md")
    monkeypatch.setitem(registry.SCENES, "limit", eval(entry, vars(registry)))
    for folder, source in zip(("stories", "views"), sources, strict=True):
        module = ModuleType(f"markovreel.scenes.{folder}.limit")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(source, vars(module))
    view = view_of("limit", chain="swap", steps=3)
    assert audit(view) == []
    assert view.levels[-1].tolist() == [0, 1]
