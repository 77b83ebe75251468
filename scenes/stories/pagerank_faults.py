"""What the PageRank clip says when rank leaks, pools or will not settle, and what cures it."""

from collections.abc import Iterator

import numpy as np

from markovcore.longrun import long_run
from markovcore.rank_runs import USUAL_DAMPING, Fault, Leaders, Remedy, Run, remedies
from markovcore.structure import structure
from markovreel.scenes.layout.placement import MAX_DRAWN_STATES
from markovreel.scenes.stories.pagerank_words import Voice, rank_text, total_text
from markovreel.scenes.stories.timeline import Beat
from markovreel.scenes.stories.words import counted, listed, states_listed
from markovreel.scenes.style.numbers import percent

REMEDY_NAMES: dict[Remedy, str] = {
    "renormalize": "Renormalizing",
    "teleport": "Teleporting from dead ends",
    "damping": f"Damping at {USUAL_DAMPING}",
    "both": "Damping with teleporting",
}
CHECKS = ("total mass", "traps", "converges")
_CURED: dict[Fault, str] = {
    "leak": "keeps the mass",
    "trap": "opens the trap",
    "no convergence": "converges",
}


def checks(run: Run) -> list[tuple[str, bool]]:
    """A result for each of `CHECKS`, and whether it is as it should be."""
    last = run.last
    ending = {"converged": f"in {last.iteration:,}", "drained": "drained"}
    return [
        (total_text(last.mass), "leak" not in run.faults),
        (counted(len(run.traps), "trap") if run.traps else "none", not run.traps),
        (ending.get(str(last.outcome), "no"), last.outcome == "converged"),
    ]


class Diagnosis:
    def __init__(self, run: Run, voice: Voice) -> None:
        self.run, self.voice = run, voice
        tried = remedies(run) if run.faults else {}
        # Renormalized ranks are not PageRank, so they are shown but never recommended.
        sound = (name for name in tried if not tried[name].faults and name != "renormalize")
        self.cure: Remedy | None = next(sound, None)
        helps = any(run.faults - other.faults for other in tried.values())
        self.remedies = tried if helps else {}
        if self.cure != "both":
            self.remedies.pop("both", None)

    def tell_faults(self) -> Iterator[Beat]:
        if "leak" in self.run.faults:
            yield Beat("leak", self._leak())
        if self.run.traps:
            yield Beat("trap", self._trap())
        if self.run.last.outcome == "not converged" and (reason := self._restless()):
            yield Beat("restless", reason)

    def tell_remedies(self) -> Iterator[Beat]:
        for number, (name, run) in enumerate(self.remedies.items()):
            results = (
                f"{check}: {text}" for check, (text, _) in zip(CHECKS, checks(run), strict=True)
            )
            yield Beat(
                f"remedy-{name}",
                self._effect(name, run),
                section="" if number else "Which remedy cures it?",
                reveal=not number,
                shows=f"{REMEDY_NAMES[name]}: {'; '.join(results)}.",
            )
        if self.cure:
            ranks = self.remedies[self.cure].last.ranks
            lead = self.voice.lead(ranks, rank_text(ranks.max()))
            yield Beat(
                "cure",
                f"After {REMEDY_NAMES[self.cure].lower()}, {lead}.",
                5,
                shows=f"The ranking: {self.voice.top(Leaders.of(ranks))}.",
            )

    def _leak(self) -> str:
        run, recipe = self.run, self.run.recipe
        stuck = np.flatnonzero(recipe.chain.dead_ends)
        where = f"the dead end{'s' * (len(stuck) > 1)} {states_listed(self.voice.cast, stuck, 2)}"
        if run.last.outcome == "drained":
            return f"The rank has leaked away at {where}."
        total = total_text(run.last.mass)
        if recipe.damping == 1 and not recipe.unnormalized and not run.traps:
            return f"Rank is draining at {where}: {total} is left, and in time all will go."
        return f"Rank leaks at {where}, which leaves a total mass of {total}."

    def _trap(self) -> str:
        run, ranks = self.run, self.run.last.ranks
        if len(run.trapped) == len(ranks):
            return (
                f"No link joins the {len(run.traps):,} closed groups, "
                "so each just keeps the rank it started with."
            )
        names = states_listed(self.voice.cast, run.trapped, 2)
        held = percent(float(ranks[run.trapped].sum() / ranks.sum()))
        several = len(run.trapped) > 1
        kind = f"{len(run.traps):,} traps" if len(run.traps) > 1 else "a trap"
        return (
            f"{names} {'form' if several else 'is'} {kind}, with no way out. "
            f"Rank pools there: {held} of it so far."
        )

    def _restless(self) -> str:
        run, recipe = self.run, self.run.recipe
        if recipe.damping < 1:
            return "With damping the changes die away. Allow more iterations."
        walk = recipe.walk
        if recipe.unnormalized:
            if structure(walk).recurrent:
                return "Without damping, rank is added faster than it goes, and grows for ever."
            return ""
        if len(walk) <= MAX_DRAWN_STATES and structure(walk).recurrent:
            period = long_run(walk, np.full(len(walk), 1 / len(walk))).period
            if period > 1:
                return f"Rank goes round and round, with period {period:,}. It will never settle."
        if run.faults == {"no convergence"} and structure(walk).regular:
            return "The chain is regular, so the ranks will settle. Allow more iterations."
        return ""

    def _effect(self, name: Remedy, run: Run) -> str:
        subject = REMEDY_NAMES[name]
        if run is self.run:
            return f"{subject} is for leaks. Nothing leaks here, so it changes nothing."
        cured = self.run.faults - run.faults
        if "leak" in run.faults:
            # Converging to ranks that leak is no cure.
            cured -= {"no convergence"}
        gains = [text for fault, text in _CURED.items() if fault in cured]
        if "no convergence" in cured:
            gains[-1] += f" in {counted(run.last.iteration, 'iteration')}"
        if "leak" in run.faults:
            left = f"does not cure a leak: the total mass ends at {total_text(run.last.mass)}"
        elif run.traps:
            left = "does not cure a trap"
        else:
            left = "does not converge within the limit" if run.faults else ""
        clauses = [listed(gains)] if gains else []
        return f"{subject} {', but '.join([*clauses, left] if left else clauses)}."
