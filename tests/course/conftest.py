import pytest

from glmlib.course.master import read_master
from tests.course import classroom


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    path = tmp_path_factory.mktemp("master") / "master.ipynb"
    return read_master(classroom.write_master(path), "stat1")
