"""One of markovreel's scenes, rendered by Manim itself.

manim -ql examples/stock_manim.py WeatherSurfer
"""

from markovreel.scenes.views.surfer import SurferScene


class WeatherSurfer(SurferScene):
    options = {"chain": "weather", "steps": 250, "theme": "light"}  # noqa: RUF012
