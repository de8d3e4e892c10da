"""One store's life, as its operator sees it."""

import random
import re
import shutil
import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from console_plugin import store_nights, write_history
from running_node import RunningNode
from tab import Tab

SAFE = "Is my data safe?"
SAVED = "How much have I saved?"
FULL = "When will the disks be full?"


def mebibytes(size_bytes: int) -> str:
    return f"{size_bytes / (1 << 20):.1f} MiB"


def run_job(tab: Tab, kind: str) -> Any:
    tab.follow("Jobs")
    job = tab.page.get_by_role("region", name=kind)
    tab.press("Start", job)
    tab.confirm("Start")
    return job


def test_a_coded_store_from_empty_to_lost_disks(tab: Tab, started: list[RunningNode], tmp_path: Path) -> None:
    first, second, third = (tmp_path / name for name in ("a", "b", "c"))
    options = ["--erasure", "2+1", "--data", str(second), "--data", str(third)]
    started.append(store := RunningNode(first, options))
    tab.log_in(store)
    expect(tab.card(SAFE)).to_contain_text("any 1 of its 3 folders, but 3 of them are on one disk")
    expect(tab.card(FULL)).to_contain_text("Too early")
    tab.look("overview-empty")
    for page, text in (
        ("Buckets", "No buckets"),
        ("Jobs", "has not run"),
        ("Cloud tier", "no cloud"),
        ("Cluster", "alone"),
    ):
        tab.follow(page)
        expect(tab.main).to_contain_text(text)
        tab.look(f"{page.split()[-1].lower()}-empty")

    store_nights(store)
    usage = store.api("usage")
    expect(tab.row("CPU")).to_contain_text(re.compile(r"100%.*MiB"))
    store.stop()
    expect(tab.page.get_by_role("alert").first).to_contain_text("may no longer be true")
    tab.look("cluster-unreachable")

    for folder in first, second, third:
        write_history(folder, usage["givenBytes"], usage["storedBytes"])
    started.append(store := RunningNode(first, options))
    tab.log_in(store)
    usage = store.api("usage")
    expect(tab.card(SAVED)).to_contain_text(mebibytes(usage["givenBytes"]) + " given")
    expect(tab.card("Where the saving comes from")).to_contain_text("Deltas−" + mebibytes(usage["saved"]["deltaBytes"]))
    expect(tab.card(FULL)).not_to_contain_text("Too early")
    tab.look("overview-busy")
    tab.page.get_by_role("slider").press("Home")
    expect(tab.card("Given and stored")).to_contain_text(f"Given {usage['givenBytes'] // 21 / 1024:.1f} KiB")

    shutil.rmtree(third)
    third.mkdir()
    expect(run_job(tab, "Verify")).to_contain_text("Needs a look")
    tab.page.get_by_text("What it met").click()
    tab.look("jobs-failing")
    tab.follow("Overview")
    expect(tab.card(SAFE)).to_contain_text(re.compile("At risk.*1 folder of 3 is lost"))
    tab.look("overview-failing")
    tab.follow("Cluster")
    expect(tab.page.get_by_role("listitem", name=str(third))).to_contain_text("Lost")
    tab.look("folders-failing")
    expect(run_job(tab, "Repair")).to_contain_text("Done")
    tab.follow("Overview")
    expect(tab.card(SAFE)).to_contain_text("any 1 of its 3 folders")


@pytest.mark.parametrize(("days", "headline", "tone"), [(3, "In 3 days", "bad"), (20, "In 20 days", "warn")])
def test_a_near_end_of_the_room_stands_out(tab: Tab, node: RunningNode, days: int, headline: str, tone: str) -> None:
    """No test can fill its disk at a chosen rate, so the server's forecast is replaced."""
    growth = node.api("history")
    full_at = tab.page.evaluate("days => new Date(Date.now() + days * 86400e3).toISOString()", days)
    growth["forecast"] |= {"outlook": "filling", "observedSeconds": 604_800, "bytesPerDay": 1 << 30, "fullAt": full_at}
    tab.page.route("**/v1/history?*", lambda route: route.fulfill(json=growth))
    tab.log_in(node)
    expect(tab.card(FULL)).to_contain_text(headline)
    expect(tab.card(FULL)).to_contain_class(tone)
    expect(tab.card(SAFE)).to_contain_text("No redundancy")
    tab.look(f"overview-filling-{tone}")


def test_a_job_shows_its_stage_and_how_far_it_is(tab: Tab, node: RunningNode) -> None:
    tab.log_in(node)
    address = urlsplit(node.url)
    with socket.create_connection((address.hostname, address.port)) as writer:
        # A collection waits for the writes that began before it.
        head = f"PUT /v1/object?bucket=backups&key=slow HTTP/1.1\r\nAuthorization: Bearer {node.token}\r\n"
        writer.sendall(f"{head}Host: {address.netloc}\r\nContent-Length: {1 << 30}\r\n\r\n".encode() + bytes(16 << 20))
        job = run_job(tab, "Collection")
        expect(job).to_contain_text("Waiting for earlier reads and writes")
        expect(job.get_by_role("button")).to_be_disabled()
        jobs = node.api("jobs")
    expect(job).to_contain_text(re.compile("Done.*Removed"))

    # A scrub of so small a store is over before the page could show it.
    progress = {"stage": "checking packs", "done": 3 << 30, "total": 8 << 30, "unit": "bytes"}
    jobs[1] |= {"started": jobs[0]["started"], "progress": progress}
    tab.page.route("**/v1/jobs?*", lambda route: route.fulfill(json=jobs))
    tab.page.reload()
    expect(tab.page.get_by_role("region", name="Scrub")).to_contain_text("Checking packs37%3.0 GiB of 8.0 GiB")
    tab.look("jobs-busy")


def test_the_tier_shows_what_the_cloud_holds(
    tab: Tab, node: RunningNode, started: list[RunningNode], tmp_path: Path
) -> None:
    node.s3.create_bucket(Bucket="cloud")
    cloud = ["--cloud", "s3://cloud/tier", "--endpoint", node.server.url, "--site", "paris"]
    started.append(site := RunningNode(tmp_path / "site", cloud))
    store_nights(site)
    rule = {"Status": "Enabled", "Filter": {}, "Transitions": [{"Date": "2020-01-01", "StorageClass": "GLACIER_IR"}]}
    site.s3.put_bucket_lifecycle_configuration(Bucket="backups", LifecycleConfiguration={"Rules": [rule]})

    tab.log_in(site, "tier")
    expect(tab.card("In the cloud")).to_contain_text("In 0 containers")
    expect(run_job(tab, "Tiering")).to_contain_text("Moved 7 versions")
    tab.follow("Cloud tier")

    held = node.s3.list_objects_v2(Bucket="cloud")["Contents"]
    size_bytes = sum(each["Size"] for each in held if not each["Key"].endswith("manifest"))
    bill = site.api("tier?bill=true")["bill"]
    assert bill["hotBytes"] + bill["coldBytes"] + bill["metadataBytes"] == size_bytes
    assert bill["storagePerMonth"] == pytest.approx(size_bytes / (1 << 30) * bill["prices"]["hot"]["storagePerGbMonth"])
    expect(tab.card("In the cloud")).to_contain_text(f"{size_bytes / 1024:.1f} KiB")
    expect(tab.card("Estimated bill")).to_contain_text("< $0.01")
    tab.look("tier-busy")

    node.s3.delete_object(Bucket="cloud", Key="tier/manifest")
    expect(run_job(tab, "Tiering")).to_contain_text("Failed")
    assert 'onefold_job_failures_total{kind="tiering"} 1.0' in site.metrics()
    tab.follow("Cloud tier")
    expect(tab.main).to_contain_text(re.compile("This cannot be shown.*manifest"))
    tab.look("tier-failing")


def test_damage_without_parity_is_named(tab: Tab, started: list[RunningNode], tmp_path: Path) -> None:
    started.append(store := RunningNode(tmp_path))
    store.s3.create_bucket(Bucket="only")
    store.s3.put_object(Bucket="only", Key="copy.bin", Body=random.Random(3).randbytes(4 << 20))
    pack = max(
        (path for path in (tmp_path / "packs").rglob("*") if path.is_file()), key=lambda path: path.stat().st_size
    )
    with pack.open("r+b") as file:
        file.seek(1 << 20)
        file.write(bytes(4096))

    tab.log_in(store)
    expect(run_job(tab, "Verify")).to_contain_text(re.compile("Needs a look.*only/copy.bin.* cannot be read"))
    tab.follow("Overview")
    expect(tab.card(SAFE)).to_contain_text("Some is damaged")
    tab.look("overview-damaged")
    assert "onefold_protection_survivable_failures -1.0" in store.metrics()
