"""Getting at a page's own code, to try it at other settings."""

import functools
import re

from _tools.checks.page import read
from _tools.checks.runner import Runner


def block_with(path, text):
    """The page, and its first block that holds this text or compiled pattern."""
    page, pattern = read(path), text if isinstance(text, re.Pattern) else re.escape(text)
    return page, next(block for block in page.blocks if re.search(pattern, block.source))


@functools.cache
def names_after(path, text):
    """The names after that block, with all that it builds on."""
    page, block = block_with(path, text)
    return dict(Runner(page).names(block))


def defined(path, name):
    """What the page's code first binds to this name."""
    return names_after(path, re.compile(rf"^((def|class) {name}\(|{name} =)", re.M))[name]
