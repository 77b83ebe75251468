"""Render clips from Python: python examples/render_from_python.py"""

import markovreel

weather = {"Sun": {"Sun": 0.8, "Rain": 0.2}, "Rain": {"Sun": 0.5, "Rain": 0.5}}

print(markovreel.render("surfer", weather, steps=250, quality="l").path)
print(markovreel.render("board", moves="1,7", theme="light", storyboard=True).path)
