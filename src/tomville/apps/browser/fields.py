"""Makes sure that typed text has the right field to go to.

agent-browser types wherever the focus is, so a password meant for a hidden field would land in the last one.
"""

from tomville.apps.browser.driver import Driver
from tomville.base.errors import Problem

_MARK = "data-tmv-focus"
# From the outermost element that has the focus to the innermost, through frames and shadow trees.
_FOCUSED = """
    const focused = [];
    for (let at = document.activeElement; at; at = (at.shadowRoot ?? at.contentDocument)?.activeElement)
        focused.push(at);
    const last = focused.at(-1);
"""
_SET_MARKS = f"""{{ {_FOCUSED}
    focused.forEach(each => each.setAttribute("{_MARK}", "yes"));
    last?.matches("iframe") ? "foreign" : last?.matches(":not(body), :read-write") ? "here" : "nowhere";
}}"""
_CLEAR_MARKS = f"""{{ {_FOCUSED} focused.forEach(each => each.removeAttribute("{_MARK}")); }}"""


def focus(into: str | None, driver: Driver) -> None:
    if into is None:
        if driver.run(["eval", _SET_MARKS], ["eval", _CLEAR_MARKS])[0]["result"] == "nowhere":
            raise Problem(
                "step_failed", "No field has the focus, so nothing was typed. Name one with --into."
            )
        return
    _, where, mark, _, visible, enabled = driver.run(
        ["focus", into],
        ["eval", _SET_MARKS],
        ["get", "attr", into, _MARK],
        ["eval", _CLEAR_MARKS],
        ["is", "visible", into],
        ["is", "enabled", into],
    )
    # Another site's frame does not tell which of its fields has the focus.
    is_likely = where["result"] == "foreign" and visible["visible"] and enabled["enabled"]
    if not (is_likely or (where["result"] == "here" and mark["value"])):
        raise Problem("step_failed", f"`{into}` is hidden, disabled or no field, so nothing was typed.")
