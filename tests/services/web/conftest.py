import pytest

from wyps._services.core.settings import Settings
from wyps._services.web.app import create_app


@pytest.fixture(scope="session")
def declared_routes(tmp_path_factory):
    """Each rule of the app with its view. No server is needed."""
    nowhere = tmp_path_factory.mktemp("nowhere")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WYPS_DATA", str(nowhere))
        patch.setenv("WYPS_DATABASE_URL", f"postgresql:///none?host={nowhere}")
        patch.setenv("WYPS_REDIS_URL", f"unix://{nowhere}/none")
        app = create_app(Settings.from_environment())
    with app.backend:
        return [(rule, app.view_functions[rule.endpoint]) for rule in app.url_map.iter_rules()]
