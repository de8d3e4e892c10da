"""The cluster's page, while a real cluster grows and then loses nodes."""

import re
from typing import Any

import pytest
from playwright.sync_api import expect

from running_node import RunningNode, wait_until
from tab import Tab
from three_nodes import free_peer_addresses

SAFE = "Is my data safe?"


@pytest.mark.xdist_group("cluster")
def test_growth_failures_and_the_loss_of_the_majority(tab: Tab, cluster: list[RunningNode]) -> None:
    east, north, west = cluster
    status = east.api("cluster")
    addresses = {node["rack"]: node["address"] for node in status["nodes"]}

    tab.log_in(east, "cluster")
    expect(tab.card(SAFE)).to_contain_text("any 1 node, or of a whole rack")
    expect(tab.page.get_by_role("heading", level=3)).to_have_text(["Rack east", "Rack north", "Rack west"])
    expect(tab.page.get_by_role("listitem", name=status["leader"])).to_contain_text("Leader")
    expect(tab.page.get_by_role("img", name=f"Whole: {status['groups']}")).to_have_count(3)
    tab.press("Remove", tab.page.get_by_role("listitem", name=addresses["west"]))
    tab.press("Remove", tab.dialog)
    expect(tab.dialog.get_by_role("alert")).to_contain_text("2+1")
    tab.confirm("Cancel")
    tab.look("cluster-settled")

    # The moves are short, so the page is shown one moment of them again.
    moment: dict[str, Any] = {}

    def catch_moves() -> bool:
        moment["cluster/groups"] = east.api("cluster/groups")
        moment["cluster"] = east.api("cluster")
        return bool(moment["cluster/groups"]["moves"])

    joining = ["--peer-listen", free_peer_addresses()[0], "--join", addresses["east"], "--rack", "east"]
    cluster.append(RunningNode(east.folder.with_name("new"), [*joining, "--rebuild-after", "off"]))
    wait_until(catch_moves)
    tab.page.route("**/v1/cluster?*", lambda route: route.fulfill(json=moment["cluster"]))
    tab.page.route("**/v1/cluster/groups?*", lambda route: route.fulfill(json=moment["cluster/groups"]))
    tab.page.reload()
    expect(tab.page.get_by_role("table", name="Moves").get_by_role("row").nth(1)).to_contain_text("Cop")
    expect(tab.page.get_by_role("img", name="Moving in").first).to_be_visible()
    tab.look("cluster-busy")
    tab.page.unroute_all()

    north.stop()
    expect(tab.page.get_by_role("listitem", name=addresses["north"])).to_contain_text("Down")
    expect(tab.card(SAFE)).to_contain_text(re.compile("At risk.*1 node of 4 is down"))
    expect(tab.page.get_by_role("img", name="Down")).to_have_count(1)
    tab.look("cluster-failing")
    assert east.status_of("/health/ready") == 200

    west.stop()
    cluster[-1].stop()
    expect(tab.card(SAFE)).to_contain_text("No majority")
    unreadable = sum(spare < 0 for spare in east.api("cluster/groups")["spare"])
    expect(tab.card("Group map")).to_contain_text(f"{unreadable} groups cannot be read")
    tab.look("cluster-no-majority")
    tab.follow("Overview")
    assert (east.status_of("/health/live"), east.status_of("/health/ready")) == (200, 503)
    assert "onefold_cluster_has_leader 0.0" in east.metrics()
    expect(tab.card("How much have I saved?")).to_contain_text("Unknown")
    expect(tab.card(SAFE)).to_contain_text("No majority")
    tab.look("overview-no-majority")
    east.stop()
