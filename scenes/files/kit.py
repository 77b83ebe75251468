"""The course kit: a folder with everything that a course page needs."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from markupsafe import escape

from markovreel.scenes.files.folder import KitNames
from markovreel.scenes.files.job import Job
from markovreel.scenes.files.markup import TEMPLATES
from markovreel.scenes.files.page import Link, write_page
from markovreel.scenes.files.texts import srt, transcript, webvtt, write_table

# Where each platform looks for the folder, when no --base-url says where it is hosted.
_SNIPPETS = {
    "plain.html": "",
    "canvas.html": "https://REPLACE-WITH-ADDRESS/",
    "moodle.html": "https://REPLACE-WITH-ADDRESS/",
    "myst.md": "_static/",
    "jupyter-book-2.md": "",
    "quarto.qmd": "",
    "mkdocs.md": "../",
    "revealjs.html": "",
}


def write_kit(job: Job, folder: Path, navigation: Sequence[Link] = ()) -> None:
    """Fill `folder`, after which the files are named. `navigation` goes atop its page."""
    reel, names = job.reel, KitNames.of(folder)
    (folder / "snippets").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(job.mp4, folder / names.video)
    reel.still(reel.poster_time).save(folder / names.poster, compress_level=3)
    for name, text in ((names.vtt, webvtt), (names.srt, srt), (names.transcript, transcript)):
        (folder / name).write_text(text(reel), "utf-8")
    downloads = [("Video", names.video), ("Transcript", names.transcript)]
    for table in reel.tables():
        (folder / "data").mkdir(exist_ok=True)
        write_table(table, folder / "data" / f"{table.name}.csv")
        downloads.append((f"{table.name}.csv", f"data/{table.name}.csv"))
    write_page(
        job,
        folder / names.page,
        video=quote(names.video),
        poster=quote(names.poster),
        navigation=navigation,
        downloads=[(label, quote(address)) for label, address in downloads],
    )
    hosted = job.options.hosted_at
    for name, usual in _SNIPPETS.items():
        base = hosted or f"{usual}{quote(folder.name)}/"
        urls = {part: escape(base + quote(file)) for part, file in names._asdict().items()}
        snippet = TEMPLATES.get_template(f"snippets/{name}")
        pasted = snippet.render(
            reel=reel, urls=urls, hosted=bool(hosted), language=job.options.language
        )
        # As Markdown, a site builder would take each snippet for a page.
        (folder / "snippets" / name).with_suffix(".txt").write_text(pasted, "utf-8")
