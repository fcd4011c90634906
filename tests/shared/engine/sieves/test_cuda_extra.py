"""The `cuda` extra installs only what can start."""

import pytest

from support.extras import cuda_extra


@pytest.mark.parametrize("system", ["linux", "win32"])
@pytest.mark.parametrize("python", ["3.11", "3.13", "3.14"])
def test_numba_cuda_comes_with_a_numpy_that_it_can_use(system, python):
    versions = cuda_extra(sys_platform=system, python_version=python)
    assert set(versions) == {"numba-cuda", "numpy"}
    assert list(versions["numpy"].filter(["2.4.6", "2.5.0"])) == ["2.4.6"]


@pytest.mark.parametrize(("system", "python"), [("darwin", "3.13"), ("linux", "3.15")])
def test_nothing_is_asked_for_where_numba_cuda_has_no_wheels(system, python):
    assert cuda_extra(sys_platform=system, python_version=python) == {}
