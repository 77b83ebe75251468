"""A story's sound: its captions spoken by a local voice, or the lecturer's own recording."""

from typing import TYPE_CHECKING, Any

from markovreel.scenes.options.narration import NarrationOptions

if TYPE_CHECKING:
    from markovreel.scenes.files.reel import Audio
    from markovreel.scenes.options.common import CommonOptions
    from markovreel.scenes.registry import Entry
    from markovreel.scenes.stories.story import Revision, Story

SAMPLE_RATE = 48_000


def narrated_story(
    entry: "Entry", options: "CommonOptions", revise: "Revision" = list
) -> "tuple[Story[Any], Audio | None]":
    """The story, stretched to fit its sound, and that sound if the options ask for any."""
    if not (isinstance(options, NarrationOptions) and options.has_sound):
        return entry.story(options, revise), None
    from markovreel.scenes.narration.track import Track

    track = Track(options, options.duration)
    story = entry.story(options, lambda beats: track.fit(revise(beats)))
    return story, track.laid_on(story.timeline)
