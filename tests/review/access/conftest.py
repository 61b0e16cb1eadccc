import pytest
from argon2 import PasswordHasher

from govharvest.workspace import passwords
from govharvest.workspace.folder import open_workspace


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """An empty workspace. Passwords are hashed cheaply for as long as it is used."""
    with open_workspace(tmp_path_factory.mktemp("access"), create=True) as workspace:
        pass
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "HASHER", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))
        yield workspace.root
