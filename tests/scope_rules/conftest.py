import pytest

from scope_rules.loading import load_rules


@pytest.fixture(scope="session")
def shipped():
    return load_rules()


@pytest.fixture
def with_file(tmp_path):
    """The rule set that a librarian's file, given as text or bytes, makes of the shipped one."""

    def load(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_rules([path])

    return load
