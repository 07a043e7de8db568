import errno

import pytest

from generator.errors import explained


@pytest.mark.parametrize(
    ("error", "start"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "No space left on device"),
        (OSError(errno.EACCES, "Permission denied", "a.tmp", None, "a.toml"), "a.toml: Permission denied"),
        (MemoryError(), "out of memory"),
        (KeyError("k"), "somsite has a bug"),
    ],
)
def test_a_failure_is_told_in_words(error, start):
    assert explained(error).startswith(start)
