"""Samples several models as one: each draw comes from one of them, as often as its weight says."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Array, Arrays
from engine.diagnostics import Diagnostic, note
from engine.inputs.points import GOLDEN
from engine.models.law import Law
from engine.models.sampler import Clustering, MarkovSampler, Starter
from engine.models.stack.parts import by_member, members_in, named, part
from engine.models.validation import require, within
from engine.wording import listed


@dataclass(frozen=True, eq=False)
class Stack(MarkovSampler):
    """A state holds the weights, whose turn it is, and a state of each member that has weight.

    `weights` and the `hints` for `pursue` come from weighing the members, and serve only to start a chain.
    """

    members: Mapping[str, MarkovSampler]
    titles: Mapping[str, str]
    weights: Mapping[str, float] = field(default_factory=dict)
    hints: Sequence[tuple[int, ...]] = ()

    @property
    def sticky(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(name for member in self.members.values() for name in member.sticky)

    def start(self, rng: np.random.Generator) -> Arrays:
        return self.start_from((), rng)

    def start_from(self, tried: Sequence[Arrays], rng: np.random.Generator) -> Arrays:
        weights = self.weights or dict.fromkeys(self.members, 1 / len(self.members))
        state = {"weights": np.array(list(weights.values())), "turn": np.array(rng.random())}
        for name in weights:
            state |= named(name, self.members[name].start_from([part(name, each) for each in tried], rng))
        return self.pursue(state, self.hints, rng) if self.hints else state

    def following(self, guide: Stack, state: Arrays) -> Starter:
        """Keep the guide's weights."""
        starters = {
            name: self.members[name].following(guide.members[name], part(name, state)) for name in members_in(state)
        }

        def start(state: Arrays, rng: np.random.Generator) -> Arrays:
            for name, starter in starters.items():
                state = state | named(name, starter(part(name, state), rng))
            return state

        return start

    def pursue(self, state: Arrays, sets: Sequence[tuple[int, ...]], rng: np.random.Generator) -> Arrays:
        for name in members_in(state):
            state = state | named(name, self.members[name].pursue(part(name, state), sets, rng))
        return state

    def advance(self, state: Arrays, rng: np.random.Generator, sweeps: int, tuning: bool) -> Arrays:
        """Move the member whose turn it is, or while `tuning` all of them."""
        state = state | {"turn": np.array((state["turn"] + GOLDEN) % 1)}
        for name in members_in(state) if tuning else [_whose_turn(state)]:
            member = self.members[name]
            state |= named(name, member.advance(part(name, state), rng, member.sweeps_for(sweeps), tuning))
        return state

    def trace(self, state: Arrays) -> dict[str, float]:
        traces = {name: self.members[name].trace(part(name, state)) for name in members_in(state)}
        if len(traces) == 1:
            return next(iter(traces.values()))
        pooled = float(state["weights"] @ [trace.pop("Log-likelihood") for trace in traces.values()])
        own = {f"{key} ({self.titles[name]})": value for name, trace in traces.items() for key, value in trace.items()}
        return {"Log-likelihood": pooled} | own

    def draw(self, state: Arrays) -> Arrays:
        name = _whose_turn(state)
        return named(name, self.members[name].draw(part(name, state)))

    def held_out(self, draw: Arrays, runs: Array) -> Law | None:
        (name,) = members_in(draw)
        return self.members[name].held_out(part(name, draw), runs)

    def describe(self, draws: Sequence[Arrays] | None = None) -> Arrays:
        own = dict.fromkeys(self.members) if draws is None else by_member(draws)
        return {
            key: values for name in own for key, values in named(name, self.members[name].describe(own[name])).items()
        }

    def check_state(self, state: Arrays) -> None:
        names, weights = members_in(state), state["weights"]
        require(weights.shape == (len(names),) and state["turn"].shape == () and within(state["turn"], 0, 1), "turns")
        require(within(weights, 0, 1) and np.isclose(weights.sum(), 1), "weights")
        for name in names:
            self.members[name].check_state(part(name, state))

    def clustering(self, state: Arrays) -> Clustering | None:
        return next(
            filter(None, (self.members[name].clustering(part(name, state)) for name in members_in(state))), None
        )

    def remarks(self, draws: Sequence[Arrays]) -> Iterator[Diagnostic]:
        own = by_member(draws)
        shares = [f"{len(each) / len(draws):.0%} on the {self.titles[name]}" for name, each in own.items()]
        behind = [f"the {title}" for name, title in self.titles.items() if name not in own]
        text = f"Judged by how well each model predicted held-out runs, the result rests {listed(shares)}."
        yield note("model_weights", text + f" Adding {listed(behind)} did not help." * bool(behind))
        said: dict[str, Diagnostic] = {}
        remarks = {name: list(self.members[name].remarks(each)) for name, each in own.items()}
        for name, remark in ((member, each) for member in own for each in remarks[member]):
            is_common = all(remark in each for each in remarks.values())
            text = remark.text if is_common else f"In the {self.titles[name]}: {remark.text}"
            said[text] = remark.model_copy(update={"text": text})
        yield from said.values()


def _whose_turn(state: Arrays) -> str:
    return members_in(state)[int(np.searchsorted(np.cumsum(state["weights"])[:-1], state["turn"]))]
