"""What every scene's picture shares: the margins, the title, a status line and the caption."""

from typing import Any, Generic, TypeVar

from markovreel.scenes.frames.logo import Logo
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.ink import Label, Part
from markovreel.scenes.stories.story import Story
from markovreel.scenes.stories.timeline import Moment, smooth
from markovreel.scenes.style.typeset import typeset

SceneStory = TypeVar("SceneStory", bound=Story[Any])

MARGIN_ACROSS, MARGIN_UP = 64, 44
_HEADER = 64
_STATUS_WIDTH = 300
_CAPTION_SIZE, _CAPTION_WIDTH, _CAPTION_LINES = 38, 1792, 8
_CAPTION_FADE = 0.2


class View(Part, Generic[SceneStory]):
    """Subclasses add mobjects in `build` and set them in `draw`.

    `draw` sets everything that ever changes, on every call: a frame depends only on its time.
    """

    def __init__(self, story: SceneStory) -> None:
        super().__init__()
        self.story, self.theme = story, story.theme
        self.frame = Box.frame(*story.options.pixels)
        self.wide = self.frame.width > 1.2 * self.frame.height
        """16:9 or 4:3, rather than square or portrait."""
        # 854x480 is not quite 16:9, and a preview should be laid out as the final video will be.
        even = Box.around((0, 0), self.frame.width // 8 * 8, self.frame.height // 8 * 8)
        self.safe = even.inset(
            left=MARGIN_ACROSS, right=MARGIN_ACROSS, top=MARGIN_UP, bottom=MARGIN_UP
        )
        header, content = self.safe.cut_top(_HEADER, gap=26)
        self.logo = Logo.at_right_of(header, self.theme.logo) if self.theme.logo else None
        if self.logo:
            header = header.inset(right=self.logo.box.width + 32)
        self.status = Label(self.theme, at=header.point(1, 0.5), size=38, align="right")
        """Top right, for the step counter: about 15 characters."""
        self.title = self._title(header.inset(right=_STATUS_WIDTH))
        self._caption, content = self._caption_below(content)
        self.build(content)
        self.add(self.title, self.status, self._caption)

    def build(self, box: Box) -> None:
        raise NotImplementedError

    def draw(self, now: Moment) -> None:
        raise NotImplementedError

    def seek(self, time: float) -> None:
        now = self.story.timeline.at(float(time))
        self.draw(now)
        if not self.story.options.no_captions:
            self._caption.write(now.beat.caption).show(_caption_opacity(now))

    def _title(self, box: Box) -> Label:
        text = self.story.title
        fitting = (s for s in (46, 42, 38, 34) if self.theme.width_of(text, s, True) <= box.width)
        size = next(fitting, 28)
        at, lines = box.point(0, 0.5), 2 if size == 28 else 1
        return Label(
            self.theme,
            text,
            at,
            size=size,
            align="left",
            bold=True,
            width=box.width,
            max_lines=lines,
        )

    def _caption_below(self, content: Box) -> tuple[Label, Box]:
        captions = [beat.caption for beat in self.story.timeline.beats if beat.caption]
        if self.story.options.no_captions or not captions:
            return Label(self.theme), content
        size = _CAPTION_SIZE if self.wide or self.frame.height > 1200 else 30
        style: dict[str, Any] = {"width": min(content.width, _CAPTION_WIDTH)}
        style["max_lines"] = _CAPTION_LINES
        tallest = max(typeset(c, size, family=self.theme.font, **style).height for c in captions)
        strip, content = content.cut_bottom(tallest + 2, gap=34)
        return Label(self.theme, at=strip.centre, size=size, **style), content


def _caption_opacity(now: Moment) -> float:
    line, index = now.timeline, now.index
    since = now.time - line.starts[index]
    opacity = 1.0
    for other, distance in ((index - 1, since), (index + 1, line.lengths[index] - since)):
        if 0 <= other < len(line.beats) and line.beats[other].caption != now.beat.caption:
            opacity *= smooth(distance * line.paces[index] / _CAPTION_FADE)
    return opacity
