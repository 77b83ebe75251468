"""The diagram full of walkers, beside their histogram and the exact distribution."""

from markovreel.scenes.frames.adapter import StoryScene
from markovreel.scenes.layout.box import Box
from markovreel.scenes.layout.scale import Zoom
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.swarm import Swarm
from markovreel.scenes.stories.crowd import CrowdStory
from markovreel.scenes.stories.timeline import Moment
from markovreel.scenes.style.numbers import decimal
from markovreel.scenes.style.rows import Rows
from markovreel.scenes.views.view import View


class CrowdView(View[CrowdStory]):
    def build(self, box: Box) -> None:
        story, cast = self.story, self.story.cast
        stage, side = box.columns(0.56, 0.44, gap=56) if self.wide else box.rows(0.58, 0.42, gap=28)
        self.diagram = self.put(Diagram(cast, stage, node_scale=1.6, names_outside=True))
        fullest = story.shares[min(3, len(story.shares) - 1) :].max() * story.options.walkers
        self.swarm = self.diagram.traffic.put(
            Swarm(self.theme.accent, self.diagram, story.snapshots.states, round(fullest))
        )
        if self.swarm.spills:
            self.diagram.recolor(cast.subdued())
        rows = Rows(cast, min(12, Bars.room_for(side)))
        self.shares, self.exact = rows.gather(story.shares), rows.gather(story.exact)
        tallest = self.shares.clip(self.exact)[:, : len(rows.states)].max(axis=1)
        self.zoom = Zoom(story.timeline, tallest)
        self.readouts = [
            [[decimal(value) for value in row] for row in table]
            for table in (self.shares, self.exact)
        ]
        self.bars = self.put(
            Bars(
                side,
                rows.names,
                theme=self.theme,
                colors=rows.colors,
                title="Share of the crowd",
                columns=["crowd", "π(n)"],
                widest=max((text for row in self.readouts[1] for text in row), key=len),
            )
        )

    def draw(self, now: Moment) -> None:
        self.diagram.reveal(now.ease("question", 0, 1.6))
        arrival = 2 * now.after
        self.swarm.move(
            arrival - 1, arrival, now.blend, self.story.snapshots.teleported[now.before]
        )
        self.swarm.show(now.ease("question", 1.2))
        self.status.write(f"n = {now.step:,}").show(now.ease("question", 1.2))

        self.bars.show(now.ease("question", 1.6))
        top = self.zoom.at(now.time)
        self.bars.set_values(now.between(self.shares), top=top, marks=now.between(self.exact))
        for column, texts in enumerate(self.readouts):
            self.bars.write(column, texts[now.nearest], now.settled)
        self.bars.marks.show(now.ease("prediction"))
        self.bars.columns[1].show(now.ease("prediction"))


class CrowdScene(StoryScene):
    scene = "crowd"
