from pathlib import Path

from wyps._services.competitions.labels import LABELS
from wyps._services.web import site


def test_the_log_calls_each_term_what_a_form_calls_it():
    templates = Path(site.__file__).with_name("templates")
    forms = "".join(path.read_text() for path in templates.rglob("*.html"))
    assert [
        term
        for term, label in LABELS.items()
        if f'"{label}", "{term}"' not in forms and f"<legend>{label}</legend>" not in forms
    ] == []
