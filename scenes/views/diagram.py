"""The diagram between a title and captions, which gives way to one that has the whole frame."""

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.spotlight import Spotlight
from markovreel.scenes.stories.diagram import DiagramStory
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.views.view import View

_ROOM_FOR_RINGS = 10


class DiagramView(View[DiagramStory]):
    def build(self, box: Box) -> None:
        story = self.story
        self.keeps_title = bool(story.options.title)
        top = box.top if self.keeps_title or self.logo else self.safe.top
        self.diagram = self._diagram(box, _ROOM_FOR_RINGS)
        self.figure = self._diagram(Box(self.safe.left, self.safe.bottom, self.safe.right, top), 0)
        self.spotlights = {}
        for key in dict.fromkeys([*story.lit, *story.ringed]):
            links = [] if story.options.no_probabilities else story.lit.get(key, [])
            self.spotlights[key] = self.put(
                Spotlight(self.diagram, story.ringed.get(key, []), links)
            )

    def _diagram(self, box: Box, clearance: float) -> Diagram:
        cast, labelled = self.story.cast, not self.story.options.no_probabilities
        return self.put(Diagram(cast, box, probabilities=labelled, clearance=clearance))

    def draw(self, now: Moment) -> None:
        staying = 1 - now.ease("figure", 0, 0.4)
        self.diagram.reveal(now.ease("draw", 0.1, 2.6))
        self.diagram.show(staying)
        self.title.show(self.keeps_title or staying)
        self.figure.show(now.ease("figure", 0.2, 0.5))
        lit: dict[int, float] = {}
        for key, links in self.story.lit.items():
            if strength := now.in_turn([key]):
                lit = dict.fromkeys(links, strength)
        self.diagram.highlight(lit)
        for key, spotlight in self.spotlights.items():
            spotlight.show(now.in_turn([key]))


class DiagramScene(StoryScene):
    scene = "diagram"
