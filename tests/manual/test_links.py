import re

from markdown_it import MarkdownIt

from tests.support.system import CHECKOUT

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links_of(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    targets += re.findall(r'<img src="(.*?)"', page.read_text("utf-8"))
    return [target for target in targets if target and "://" not in target]


def anchors_of(page):
    tokens = tokens_of(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    anchors = {page: anchors_of(page) for page in PAGES}
    broken = []
    for page in PAGES:
        for link in links_of(page):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors[target]):
                broken.append(f"{page.name}: {link}")
    assert not broken


def test_the_readme_lists_every_page():
    listed = {link.partition("#")[0] for link in links_of(CHECKOUT / "README.md")}
    assert {str(page.relative_to(CHECKOUT)) for page in PAGES} - listed == {"README.md"}
