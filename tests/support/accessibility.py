"""axe-core, run on the page that a browser shows."""

from axe_playwright_python.sync_playwright import Axe


def equip(visitor):
    """Every page that this visitor opens will have axe-core."""
    visitor.context.add_init_script(Axe().axe_script)
    return visitor


def open_every_fold(page):
    page.evaluate("document.querySelectorAll('main details').forEach((fold) => (fold.open = true))")


def serious_findings(page, *only):
    """With every fold of the page opened. `only` names the rules, where not all are wanted."""
    open_every_fold(page)
    # Preloading would fetch the stylesheets anew, for rules that no page of ours could break.
    options = {"resultTypes": ["violations"], "preload": False}
    options |= {"runOnly": list(only)} if only else {}
    violations = page.evaluate("async (o) => (await axe.run(o)).violations", options)
    return [
        f"{violation['id']}: {node['html'][:120]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]
