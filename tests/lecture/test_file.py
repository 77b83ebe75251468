import random
import re
from pathlib import Path

import pytest

from markovreel import InputError, render_lecture
from markovreel.scenes.cache import Cache
from markovreel.scenes.lecture.cards import CARDS
from markovreel.scenes.lecture.document import CLIP_KEYS, read_lecture
from markovreel.scenes.lecture.footage import SPLICES
from markovreel.scenes.lecture.studio import checked_takes
from markovreel.scenes.options.declare import declarations
from markovreel.scenes.registry import SCENES

ROOT = Path(__file__).parents[2]
VERSION_1 = Path(__file__).with_name("version-1.toml")
SURFER = '[[clip]]\nscene = "surfer"\n'
CARD = '[[clip]]\ncard = "text"\n'


def test_version_1_keeps_the_names_of_its_beats(tmp_path):
    path = VERSION_1.with_name("version-1-beats.toml")
    takes = checked_takes(read_lecture(path, {}).clips, Cache.of_user(), tmp_path)
    captions = [cue.caption for take in takes for cue in take.record.cues]
    assert captions.count("Kept") == path.read_text("utf-8").count('"Kept"') > 100


def test_a_version_1_file_keeps_its_meaning():
    lecture = read_lecture(VERSION_1, {})
    title, section, surfer, board, text, question, video, manim, recap = lecture.clips
    assert (lecture.title, lecture.options.pixels) == ("Week 1", (1280, 720))
    assert lecture.options.output == (f"{VERSION_1.parent}/site/",)
    assert (title.options.title, title.options.byline) == ("Week 1", "Autumn")
    assert (section.options.label, section.chapter) == ("Part 1", "Surfing")
    assert (surfer.options.steps, board.options.steps) == (40, 12)
    assert (surfer.options.theme, board.options.theme) == ("light", "dark")
    assert (board.options.moves, board.options.jump, board.chapter) == ("1,7", ("30:10",), False)
    assert (text.options.formula, text.options.points) == ("pi = pi P", ("One", "Two"))
    assert (question.options.correct, question.options.think) == ("B", 3)
    assert (video.options.from_, video.options.to) == (1, 2.5)
    assert manim.options.manim == str(VERSION_1.with_name("own.py"))
    assert recap.options.points == ("Done",)
    beats = {b.key: b for b in surfer.entry.story(surfer.options, surfer.reworded).timeline.beats}
    assert (beats["question"].caption, beats["question"].shows) == ("Wohin?", "Fünf Seiten.")
    assert beats["ranking"].caption == beats["comparison"].caption == ""


def test_no_scene_takes_a_key_that_the_format_needs():
    for entry in [*SCENES.values(), *CARDS.values()]:
        keys = {declared.key for declared in declarations(entry.options)}
        assert keys.isdisjoint([*CLIP_KEYS, "clip", "version", "only", "jobs"]), entry.name


def test_the_manual_names_every_key_of_cards_and_splices():
    manual = (ROOT / "docs" / "lectures.md").read_text("utf-8")
    common = {declared.key for declared in declarations(SCENES["board"].options)}
    for entry in [*CARDS.values(), *SPLICES.values()]:
        for key in {declared.key for declared in declarations(entry.options)} - common:
            assert f"`{key}`" in manual


def test_defaults_reach_the_clips_that_take_them(lecture):
    text = f'title = "T"\ndamping = 0.9\nmoves = "1,7"\nwalkers = 5\n{SURFER * 2}teleport = 0.5\n'
    first, second = read_lecture(lecture(text), {"theme": "light"}).clips
    assert (first.options.follow, second.options.follow) == (0.9, 0.5)
    assert (first.options.title, first.options.theme) == (None, "light")


def test_paths_are_relative_to_the_file(lecture, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (tmp_path, tmp_path / "course"):
        (folder / "chain.csv").write_text("0,1\n1,0\n")
    (tmp_path / "elsewhere").write_text("0,1\n1,0\n")
    (tmp_path / "course" / "weather").mkdir()
    names = ["chain.csv", "elsewhere", "weather", "[0.9 0.1; 0.5 0.5]", "a->b, b->a.x"]
    path = lecture("".join(f'{SURFER}chain = "{name}"\n' for name in names))
    chains = [plan.options.chain for plan in read_lecture(path, {}).clips]
    assert chains == [str(path.with_name(name)) for name in names[:2]] + names[2:]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{SURFER * 2}stesp = 4", r"clip 2 \(line 5\): surfer has no key 'stesp'.*'steps'"),
        ('[[clip]]\nscene = "sufer"', "clip 1.*scene: .*Did you mean 'surfer'"),
        ('[[clip]]\nsceen = "surfer"', "clip 1.*'sceen'.*'scene'"),
        ('[[clip]]\nscene = "recap"', 'Write card = "recap"'),
        (f'{SURFER}card = "text"', "either scene or card"),
        (f"{SURFER}steps = 0", "clip 1.*: steps must be from 1"),
        (f"steps = 0\n{SURFER}", "clip 1.*steps must.*from the top of the file"),
        (f'{SURFER}chain = "web6"', "clip 1.*chain: .*'web5'"),
        (f'{SURFER}chain = "gone.csv"', "clip 1.*chain: .*gone.csv"),
        (f'{SURFER}chain = "-"', "standard input"),
        (f'{SURFER}start = "Z"', "clip 1.*start: "),
        (f'{SURFER}quality = "l"', "quality is for the whole lecture"),
        (f"{SURFER}positions = {{A = 1}}", "positions cannot be a table"),
        (f"{SURFER}no_captions = true\nno-captions = true", "twice"),
        (f'{SURFER}captions.rankin = "x"', "clip 1.*captions: .*'ranking'"),
        (f"{SURFER}captions.ranking = 3", "captions.ranking must be text"),
        (f'{SURFER}captions.ranking = "\U0010fffd"', "clip 1.*No installed font"),
        (f"{SURFER}chapter = 3", "chapter must be"),
        (f'them = "light"\n{SURFER}', "no key 'them'.*'theme'"),
        (f'version = 2\nnovelty = ""\n{SURFER}', "version 2 needs a newer markovreel"),
        (f"version = true\n{SURFER}", "version must be 1"),
        ('[[clips]]\nscene = "surfer"', r"\[\[clip\]\], not \[\[clips\]\]"),
        (f"{SURFER}moves = 1,7", "line 5.*quotes"),
        (f"{SURFER}chain = “web5”", "straight quotes"),
        (SURFER * 501, "at most 500 clips"),
        ("#" * 1_000_001, "over 1,000,000 bytes"),
        (f'{CARD}text = "a"\nduration = 3600\n' * 3, "at most 2 hours"),
        (CARD, "needs text, a formula or points"),
        (f"{CARD}points = {['word ' * 30] * 12}", "too much for one card"),
        (f"{CARD}formula = '\\frac{{1}}{{2}}'", "formula: .*not LaTeX"),
        ('[[clip]]\ncard = "question"\ntext = "?"\nchoices = ["a"]\ncorrect = "B"', "no choice"),
        ('[[clip]]\nvideo = "gone.mp4"', "gone.mp4 does not exist"),
        ('[[clip]]\nvideo = "week.toml"', "not a sound or video file"),
        ('[[clip]]\nmanim = "gone.py"', "manim: cannot read"),
    ],
    ids=lambda value: value[-24:],
)
def test_faults_are_named_and_nothing_is_made(lecture, tmp_path, cache_folder, text, message):
    with pytest.raises(InputError, match=message):
        render_lecture(lecture(text), output=tmp_path / "out.mp4")
    assert not cache_folder.exists()
    assert not (tmp_path / "out.mp4").exists()


def test_a_fault_in_the_last_clip_is_found_without_manim(lecture, command):
    done = command("lecture", lecture(f'{SURFER * 2}start = "Z"'))
    assert done.returncode == 2
    assert re.fullmatch(r"Error: .*clip 2 .*start: .*\n", done.stderr)


def test_a_mangled_file_gives_a_lecture_or_a_clear_error(tmp_path):
    lines, rng = VERSION_1.read_text("utf-8").splitlines(), random.Random(8)
    values = [
        "true",
        "-1",
        "nan",
        "[]",
        "[[1]]",
        "{a = 1}",
        '""',
        '"\\u0000"',
        "2027-01-01",
        '"~x"',
    ]
    outcomes = set()
    for _ in range(150):
        mangled = list(lines)
        place = rng.randrange(len(lines))
        mangled[place] = f"{lines[place].partition('=')[0]} = {rng.choice(values)}"
        (tmp_path / "x.toml").write_text("\n".join(mangled), "utf-8")
        try:
            outcomes.add(bool(read_lecture(tmp_path / "x.toml", {})))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_the_starter_is_valid_and_its_outline_can_be_pasted_back(command, tmp_path):
    assert command("lecture", "--init").stdout == "lecture.toml\n"
    assert "already there" in command("lecture", "--init").stderr
    outline = command("lecture", "lecture.toml", "--outline", "--only", "5").stdout
    (tmp_path / "pasted.toml").write_text(f'[[clip]]\nscene = "board"\n{outline}', "utf-8")
    [board] = read_lecture(tmp_path / "pasted.toml", {}).clips
    assert "repeat every 6 turns" in board.captions["outcome"]
    assert (
        len(
            checked_takes(
                read_lecture(tmp_path / "lecture.toml", {}).clips, Cache.of_user(), tmp_path
            )
        )
        == 6
    )


def test_the_examples_last_four_minutes_each_and_use_every_scene(tmp_path):
    lectures = [read_lecture(path, {}) for path in (ROOT / "examples/lectures").glob("*.toml")]
    assert len(lectures) == 4
    for lecture in lectures:
        takes = checked_takes(lecture.clips, Cache.of_user(), tmp_path)
        assert sum(take.record.frame_count for take in takes) >= 4 * 60 * 60
    assert {plan.entry.name for lecture in lectures for plan in lecture.clips} >= set(SCENES)
