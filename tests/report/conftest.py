import pytest

from reporting import OUTLOOK, run


@pytest.fixture(scope="session")
def outlook(tmp_path_factory):
    variables = {"demand": {"unit": "GWh"}, "gdp": {"prices": "real"}}
    return run(tmp_path_factory.mktemp("outlook"), variables=variables, **OUTLOOK)
