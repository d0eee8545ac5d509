"""Pairing with gacrux's own reader and pairer, to hold the quicker ones to."""

from contextlib import contextmanager
from unittest.mock import patch

from gacrux.pairingdutch import pairing_dutch
from gacrux.trf2json import trf2json

from wyps._services.competitions.tournaments.formats import dutch, dutch_speed


@contextmanager
def plain_gacrux():
    unremembered = vars(dutch)["_boards"].__wrapped__
    with (
        patch.multiple(dutch_speed, Reader=trf2json, Pairer=pairing_dutch),
        patch.object(dutch, "_boards", unremembered),
    ):
        yield
