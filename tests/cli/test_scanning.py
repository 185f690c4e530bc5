"""Any command line is sorted as it was meant, or refused in words."""

from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tomville.base.errors import Problem
from tomville.cli.options import GLOBAL
from tomville.cli.parsing import parse
from tomville.cli.scanning import looks_like_option, scan

TEXTS = st.text(st.sampled_from("-=qC 1é\n"), max_size=5)
PROPERTY = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@PROPERTY
@given(st.lists(st.tuples(st.none() | st.sampled_from(GLOBAL), TEXTS, st.booleans())))
def test_options_and_words_come_back_in_any_order_and_spelling(meant):
    words, options, rest = [], {}, []
    for option, text, is_apart in meant:
        if option:
            flag = option.flags[0 if is_apart else -1]
            options.setdefault(option.flags[-1], []).append(text if option.value else None)
            if not option.value:
                words.append(flag)
            else:
                words += (
                    [flag, text]
                    if is_apart and not looks_like_option(text)
                    else [f"{option.flags[-1]}={text}"]
                )
        elif not looks_like_option(text):
            words.append(text)
            rest.append(text)
    scanned = scan(words, GLOBAL)
    assert (scanned.options, list(scanned.rest.values())) == (options, rest)


@PROPERTY
@given(
    st.lists(TEXTS | st.sampled_from(["task", "new", "send", "schema", "help", "--", "--json", "--params"]))
)
def test_any_words_are_a_call_or_a_refusal_and_after_two_dashes_they_are_text(words):
    with suppress(Problem):
        parse(words)
    assert parse(["send", "ann", "--", "Hi", *words]).arguments["text"] == " ".join(["Hi", *words])
