"""The manual holds together: links lead somewhere, and the README lists every page."""

import re
import subprocess

import pytest

from processes import REPOSITORY

LINK = re.compile(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)")
CODE_BLOCK = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def texts():
    """Every committed text file that may name a page, by its path."""
    if not (REPOSITORY / ".git").exists():
        pytest.skip("this is not a clone")
    listed = subprocess.check_output(["git", "grep", "-Ilz", ""], cwd=REPOSITORY, text=True)
    files = [REPOSITORY / name for name in listed.split("\0")[:-1]]
    return {file: file.read_text(errors="replace") for file in files}


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)$", CODE_BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading(texts):
    links = [
        (page, (page.parent / path).resolve() if path else page, anchor)
        for page, text in texts.items()
        if page.suffix == ".md"
        for path, anchor in LINK.findall(CODE_BLOCK.sub("", text))
    ]
    assert len(links) > 100
    broken = [
        f"{page.relative_to(REPOSITORY)} -> {target.name}#{anchor}"
        for page, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert not broken, "\n".join(broken)


def test_every_page_that_a_file_names_exists(texts):
    missing = [
        f"{file.relative_to(REPOSITORY)} -> {page}"
        for file, text in texts.items()
        for page in re.findall(r"\bdocs/[\w-]+\.md", text)
        if not (REPOSITORY / page).exists()
    ]
    assert not missing, "\n".join(missing)


def test_the_readme_lists_every_page():
    table = (REPOSITORY / "README.md").read_text().partition("## Documentation")[2]
    listed = set(re.findall(r"\(docs/([\w-]+\.md)\)", table))
    assert listed == {page.name for page in (REPOSITORY / "docs").glob("*.md")}
