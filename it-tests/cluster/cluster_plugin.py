"""Real nodes under load and faults. `.ci/run cluster` runs these tests, and CLUSTER_ROUNDS=N repeats each N times."""

import os

import pytest

from network import Network

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
pytest.register_assert_rewrite("trial")


@pytest.fixture(scope="session")
def network() -> Network:
    return Network()


@pytest.fixture(params=range(int(os.environ.get("CLUSTER_ROUNDS", "1"))))
def turn(request: pytest.FixtureRequest) -> int:
    """The number of the round, by which a test chooses its victims."""
    return int(request.param)
