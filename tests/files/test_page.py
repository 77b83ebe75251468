"""The page in real Chromium, opened from disk and from a server on this computer."""

import base64
import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from markovreel import render

WCAG_21_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}
SETTLED = "video.readyState >= 2 && !video.seeking && video.seekable.end(0) > 0"
WATCH_FRAMES = """() => video.requestVideoFrameCallback(function note(_, frame) {
  window.shown = frame.mediaTime;
  video.requestVideoFrameCallback(note);
})"""


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, "Install Chromium (scripts/test does), or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        # Without a user's gesture it may not play, but here it may: so "no autoplay" is tested.
        flags = ["--autoplay-policy=no-user-gesture-required", "--disable-gpu", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(clip):
    handler = partial(Quiet, directory=clip.path.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def tab(browser):
    page = browser.new_page(viewport={"width": 1000, "height": 700})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.fixture
def page(tab, clip):
    return opened(tab, clip.path.with_suffix(".html").as_uri())


def opened(tab, address):
    tab.goto(address)
    tab.wait_for_function(SETTLED)
    tab.evaluate(WATCH_FRAMES)
    return tab


def press(page, key):
    page.keyboard.press(key)
    page.wait_for_function(SETTLED)


def expect_frame(page, number):
    """Waits until that frame is on screen, whatever `currentTime` may say."""
    page.wait_for_function("number => Math.round(15 * window.shown) === number", arg=number)


def screenshot(element):
    return np.asarray(Image.open(BytesIO(element.screenshot())).convert("RGB"))


@pytest.mark.parametrize("name", ["clip.html", "week%201/index.html"])
@pytest.mark.parametrize("source", ["disk", "server"])
def test_it_plays_and_steps_and_asks_for_nothing_else(tab, clip, served, source, name):
    root, requests = served if source == "server" else clip.path.parent.as_uri(), set()
    tab.on("request", lambda request: requests.add(request.url))
    page, timeline = opened(tab, f"{root}/{name}"), clip.story.timeline
    assert page.evaluate("video.paused && video.currentTime === 0")
    assert page.title() == page.inner_text("h1") == clip.story.title

    page.keyboard.press("Space")
    page.wait_for_function("video.currentTime > 0.1 && video.textTracks[0].activeCues?.length")
    page.keyboard.press("Space")
    cues = page.evaluate("[...video.textTracks[0].cues].map(c => c.getCueAsHTML().textContent)")
    assert cues == [beat.caption for beat in timeline.beats]

    page.evaluate("video.currentTime = 0")
    for key, beat in (("ArrowRight", 0), ("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)):
        press(page, key)
        expect_frame(page, round(15 * timeline.key_time(beat)))
    expect(page.locator("section [aria-current]")).to_contain_text(timeline.beats[1].caption)

    own = ["clip.html"] if name == "clip.html" else ["index.html", "week-1.mp4", "week-1.png"]
    fetched = {url for url in requests if not url.startswith(("data:", "blob:"))}
    assert fetched == {f"{root}/{name}".replace(own[0], file) for file in own}


def test_shift_and_arrow_lands_on_each_step_of_the_chain(page, clip):
    timeline = clip.story.timeline
    for step in timeline.steps.tolist()[:7]:
        press(page, "Shift+ArrowRight")
        frame = int(page.evaluate("video.currentTime") * 15)
        expect_frame(page, frame)
        moment = timeline.at(frame / 15)
        assert moment.step == step
        assert min(moment.blend, 1 - moment.blend) < 0.2
        expect(page.locator("#step")).to_have_text(f"Step {step}")


def test_the_keyboard_alone_reaches_and_works_everything(page, clip):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to("#position")
    press(page, "ArrowRight")
    assert page.evaluate("video.currentTime") == pytest.approx(5)
    tab_to("[aria-label='Next step']")
    press(page, "Space")
    assert page.evaluate("video.paused && video.currentTime > 5")
    tab_to("#speed")
    page.keyboard.press("ArrowUp")
    assert page.evaluate("video.playbackRate") == 0.75
    tab_to("#enlarge")
    page.evaluate("video.playbackRate = 0.25")
    for selector, start in (
        ("nav li:nth-child(3) .jump", clip.reel.chapters[2].start),
        ("section ol:nth-of-type(2) li:nth-child(2) .jump", clip.reel.chapters[1].cues[1].start),
    ):
        tab_to(selector)
        page.evaluate("video.onseeking = () => { window.landed = video.currentTime; }")
        press(page, "Enter")
        assert page.evaluate("landed") == pytest.approx(start + 0.07, abs=0.07)
        assert not page.evaluate("video.paused")


def test_it_stops_before_a_reveal_until_asked_to_go_on(page, clip):
    reveal = next(cue for cue in clip.reel.cues if cue.reveal)
    page.evaluate("time => { video.currentTime = time; }", reveal.start - 0.8)
    press(page, "Space")
    expect(page.get_by_role("button", name="Show me")).to_be_focused()
    assert page.evaluate("video.paused")
    assert reveal.start - 0.4 < page.evaluate("video.currentTime") < reveal.start
    assert Axe().run(page, options=WCAG_21_AA).response["violations"] == []
    page.keyboard.press("Enter")
    page.wait_for_function("time => video.currentTime > time", arg=reveal.start + 0.2)
    expect(page.locator("#question")).to_be_hidden()


def test_it_fits_a_phone_with_a_caption_that_can_be_read(page, clip):
    page.set_viewport_size({"width": 320, "height": 640})
    press(page, "ArrowRight")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    expect(page.locator("#caption")).to_be_visible()
    expect(page.locator("#caption")).to_have_text(clip.reel.cues[0].caption)


def test_it_fits_an_iframe(tab, clip, served):
    host = clip.path.with_name("host.html")
    host.write_text('<iframe src="clip.html" width="800" height="560"></iframe>')
    tab.goto(f"{served}/host.html")
    tab.frames[1].wait_for_function(SETTLED)
    assert tab.frames[1].evaluate("byId('play').getBoundingClientRect().bottom") <= 560


def test_the_browser_shows_captions_that_the_picture_lacks(tab, tmp_path):
    options = {"theme": "light", "no_captions": True, "size": "320x180", "fps": 2, "duration": 8}
    page = opened(
        tab, render("surfer", output=f"{tmp_path}/k/", **options).path.as_uri() + "/index.html"
    )
    press(page, "ArrowRight")
    page.wait_for_function("video.textTracks[0].activeCues?.length")
    captioned = screenshot(page.locator("video"))
    page.get_by_role("button", name="Captions").click()
    differing = (captioned != screenshot(page.locator("video"))).any(axis=2)
    assert differing[len(differing) // 2 :].sum() > 500
    report = Axe().run(page, options=WCAG_21_AA).response
    assert report["violations"] == []
    assert {"color-contrast", "video-caption"} <= {rule["id"] for rule in report["passes"]}


def test_the_svg_looks_like_the_frame(tab, clip, drawn, psnr):
    data = base64.b64encode(clip.path.with_suffix(".svg").read_bytes()).decode()
    tab.set_content(f'<img src="data:image/svg+xml;base64,{data}">')
    assert psnr(screenshot(tab.locator("img")), drawn[-1]) > 32


def test_a_clip_plays_as_a_notebook_shows_it(tab, clip):
    tab.set_content(clip._repr_html_())
    tab.evaluate("(window.video = document.querySelector('video')).play()")
    tab.wait_for_function("video.currentTime > 0.1")
    assert clip.reel.cues[1].caption in tab.locator("details").text_content()
