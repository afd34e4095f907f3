"""Reading and writing files, whatever they hold."""

import os
import sys

import pytest
from hypothesis import given, strategies as st

from gadgetry.support.files import Text
from gadgetry.support.writing import write_atomically


@given(st.text("a/# \t\n\xa0", max_size=30), st.sampled_from([None, "#", "//"]))
def test_statements_are_the_lines_without_comments(content, comment):
    cut = [line.partition(comment or "\n")[0].strip() for line in content.split("\n")]
    expected = [(number, line) for number, line in enumerate(cut, 1) if line]
    assert list(Text("", content).statements(comment)) == expected


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(UnicodeEncodeError):
        write_atomically(tmp_path / "out", "\ud800")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a named pipe")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(pipe, "text")
        assert (reader.read(), pipe.is_fifo()) == ("text", True)
