"""What `render` and `render_lecture` hand back."""

from dataclasses import dataclass, field
from pathlib import Path

from markovreel.scenes.files.reel import Reel


@dataclass(frozen=True)
class Written:
    """Files that can be used wherever a path can, and that play in a notebook."""

    paths: tuple[Path, ...]
    reel: Reel = field(repr=False)
    language: str = field(repr=False)

    @property
    def path(self) -> Path:
        return self.paths[0]

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__

    def _repr_html_(self) -> str | None:
        from markovreel.scenes.files.notebook import inline

        return inline(self.paths, self.reel, self.language)
