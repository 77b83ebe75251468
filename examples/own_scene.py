"""markovreel's diagram, ring and charts in a Manim scene of your own.

manim -ql examples/own_scene.py MyScene
"""

from manim import DOWN, LEFT, RIGHT, FadeIn, FadeOut, Indicate, Scene, ValueTracker

from markovcore import Walk, distributions, point_mass, preset
from markovreel.scenes.layout.box import Box
from markovreel.scenes.mobjects.bars import Bars
from markovreel.scenes.mobjects.boards import Ring
from markovreel.scenes.mobjects.diagram import Diagram
from markovreel.scenes.mobjects.traces import Traces

# Sizes are in pixels of a 1080p frame. After that, move and scale them like any mobject.
PANEL = Box.around((0, 0), 800, 700)


class MyScene(Scene):
    def construct(self) -> None:
        chain = preset("web5")
        rows = distributions(Walk(chain), point_mass(5, 0), range(13))
        diagram = Diagram(chain, PANEL).to_edge(LEFT)
        bars = Bars(PANEL, chain.states, title="π(n)").to_edge(RIGHT)
        step = ValueTracker(0)
        bars.set_values(rows[0])
        self.play(FadeIn(diagram), FadeIn(bars))
        self.play(Indicate(diagram["A", "B"]))
        bars.add_updater(lambda _: bars.set_values(rows[round(step.get_value())]))
        self.play(step.animate.set_value(12), run_time=4)
        bars.clear_updaters()

        board = preset("board:1,i^2")
        ring = Ring(36).scale(0.85).to_edge(LEFT)
        ring.set_values(distributions(Walk(board), point_mass(36, 0), [15])[0], top=0.1)
        traces = Traces(PANEL, range(13), rows, names=chain.states, title="π(n)").to_edge(RIGHT)
        self.play(FadeOut(diagram, bars, shift=DOWN))
        self.play(FadeIn(ring), FadeIn(traces))
        self.wait()
