"""The variant that a request names, which brings the lexicon that a game has by default."""

from wyps._engine.errors import InvalidPosition
from wyps._engine.variants import Variant, variant_named
from wyps._services.core.refusals import Invalid


def checked_board(variant: str, size: int) -> Variant:
    try:
        kind = variant_named(variant)
        kind.checked_size(size)
    except InvalidPosition as error:
        raise Invalid(str(error)) from error
    return kind
