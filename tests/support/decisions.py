"""Tests of decisions: given these facts, when this, then those. No database is needed."""

from dataclasses import dataclass, field

import pytest

from wyps._events.event import Event, Head

ID = "testtesttest"
START = 1_800_000_000_000


def given(kind, *facts, at=START):
    return Past(kind).and_then(*facts, at=at)


@dataclass(frozen=True)
class Past:
    kind: object
    state: object = None
    time: int = START

    def and_then(self, *facts, at=None):
        state, time = self.state, self.time if at is None else at
        for fact in facts:
            # Through its stored form, so that a fact which cannot be kept fails here.
            stored = self.kind.fact(Event.after(Head(ID), self.kind.new_event(fact), time))
            if state is None:
                state = self.kind.begin(ID, stored, time)
            else:
                state = self.kind.evolve(state, stored, time)
        return Past(self.kind, state, time)

    def when(self, decision, *arguments, **named):
        """The decision gets the state first."""
        return Outcome(self, decision, arguments, named)


@dataclass(frozen=True)
class Outcome:
    past: Past
    decision: object
    arguments: tuple
    named: dict = field(default_factory=dict)

    @property
    def facts(self):
        return list(self.decision(self.past.state, *self.arguments, **self.named))

    def then(self, *facts):
        """Gives the past with those facts added, so that a story can go on."""
        assert self.facts == list(facts)
        return self.past.and_then(*facts)

    def then_refused(self, refusal, words):
        with pytest.raises(refusal) as caught:
            _ = self.facts
        assert words in str(caught.value)

    def and_store(self):
        """For a step that only sets the scene."""
        return self.past.and_then(*self.facts)
