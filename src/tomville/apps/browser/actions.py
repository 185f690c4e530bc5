"""Drive the browser that the team shares."""

# The registry looks for a command's actions in one module, and the help lists them in its order.
# ruff: noqa: F401, I001
from tomville.apps.browser.run_actions import init, start, stop, status
from tomville.apps.browser.tab_actions import list_tabs, new_tab, close_tab
from tomville.apps.browser.step_actions import navigate, snapshot, extract, screenshot
from tomville.apps.browser.step_actions import click, type_text, press, select, wait
from tomville.apps.browser.history import history
from tomville.apps.browser.pattern_actions import list_patterns, show_pattern, save_pattern
from tomville.apps.browser.pattern_actions import delete_pattern, run_pattern
from tomville.apps.browser.help_actions import request_help, help_done
