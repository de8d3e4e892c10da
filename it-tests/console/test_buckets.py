"""What is done in the console is checked over S3."""

import random
import re
import urllib.request
from dataclasses import replace
from pathlib import Path

import pytest
from botocore.exceptions import ClientError
from playwright.sync_api import expect

from running_node import RunningNode
from tab import Tab


def upload(tab: Tab, button: str, files: Path | list[Path]) -> None:
    with tab.page.expect_file_chooser() as chooser:
        tab.press(button)
    chooser.value.set_files(files)


def test_files_go_in_are_found_come_out_and_are_deleted(tab: Tab, node: RunningNode, tmp_path: Path) -> None:
    data = random.Random(1).randbytes(3 << 20)
    (tmp_path / "trip/day 1").mkdir(parents=True)
    (tmp_path / "trip/day 1/été.jpg").write_bytes(data)
    for name in "notes.txt", "readme.txt":
        (tmp_path / name).write_text(name)
    tray = tab.page.get_by_role("region", name="Uploads")

    tab.log_in(node, "buckets")
    tab.press("New bucket")
    tab.dialog.get_by_label("Name").fill("Not A Name")
    tab.press("Create")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("name")
    tab.look("buckets-failing")
    tab.dialog.get_by_label("Name").fill("photos")
    tab.confirm("Create")
    expect(tab.main).to_contain_text("Nothing here yet")
    tab.look("bucket-empty")

    upload(tab, "Upload a folder", tmp_path / "trip")
    expect(tray).to_contain_text("Uploaded 1 file")
    upload(tab, "Upload files", [tmp_path / "notes.txt", tmp_path / "readme.txt"])
    expect(tab.row("readme.txt")).to_be_visible()
    stored = node.s3.get_object(Bucket="photos", Key="trip/day 1/été.jpg")
    assert (stored["Body"].read(), stored["ContentType"]) == (data, "image/jpeg")
    tab.look("bucket-busy")
    upload(tab, "Upload files", tmp_path / "notes.txt")
    expect(tab.dialog).to_contain_text("keeps no versions")
    tab.confirm("Cancel")

    tab.page.get_by_role("searchbox").fill("trip/day 1/é")
    tab.page.keyboard.press("Enter")
    with tab.page.expect_download() as download:
        tab.follow("Download été.jpg")
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == ("été.jpg", data)

    tab.follow("photos")
    tab.page.get_by_label("Select trip/").check()
    tab.page.get_by_label("Select notes.txt").check()
    tab.press("Delete 2")
    tab.confirm("Delete")
    expect(tab.row("notes.txt")).to_have_count(0)
    assert list(node.server.etags("photos")) == ["readme.txt"]


def test_a_long_folder_comes_in_pages(tab: Tab, node: RunningNode) -> None:
    node.s3.create_bucket(Bucket="many")
    node.s3.put_bucket_versioning(Bucket="many", VersioningConfiguration={"Status": "Enabled"})
    node.s3.delete_objects(Bucket="many", Delete={"Objects": [{"Key": f"key-{number}"} for number in range(100, 330)]})

    tab.log_in(node, "bucket", bucket="many")
    tab.page.get_by_label("Show deleted").click()
    expect(tab.row("key-")).to_have_count(200)
    tab.follow("Next page")
    expect(tab.row("key-")).to_have_count(30)
    expect(tab.row("key-300")).to_contain_text("Deleted")


def test_versions_are_locked_shared_and_restored(tab: Tab, node: RunningNode) -> None:
    where = {"Bucket": "contracts", "Key": "2027/lease.pdf"}
    node.s3.create_bucket(Bucket="contracts", ObjectLockEnabledForBucket=True)
    old = node.s3.put_object(**where, Body="draft")["VersionId"]
    new = node.s3.put_object(**where, Body="signed", ContentType="application/pdf", Metadata={"case": "4711"})[
        "VersionId"
    ]

    tab.log_in(node, "object", bucket="contracts", key="2027/lease.pdf")
    tab.press("Change the retention")
    tab.dialog.get_by_label("Until").fill("2099-01-01T01:00")
    tab.confirm("Save")
    tab.press("Place a hold")
    expect(tab.row(new)).to_contain_text("Legal hold")
    head = node.s3.head_object(**where)
    assert (head["ObjectLockMode"], head["ObjectLockLegalHoldStatus"]) == ("GOVERNANCE", "ON")
    assert head["ObjectLockRetainUntilDate"].isoformat() == "2099-01-01T00:00:00+00:00"
    tab.look("object-busy")

    tab.press("Delete", tab.row(new))
    tab.press("Delete", tab.dialog)
    expect(tab.dialog.get_by_role("alert")).to_contain_text("hold")
    tab.look("object-failing")
    tab.confirm("Cancel")

    tab.press("Share")
    tab.press("Make the link")
    with urllib.request.urlopen(tab.dialog.get_by_role("textbox", name="Link").input_value()) as shared:
        assert shared.read() == b"signed"
    tab.look("object-shared")
    tab.confirm("Done")

    node.s3.delete_object(**where)
    tab.page.reload()
    expect(tab.main).to_contain_text("This object is deleted")
    tab.look("object-empty")
    tab.press("Restore", tab.row(old))
    tab.confirm("Restore")
    expect(tab.row("Current")).to_be_visible()
    assert node.s3.get_object(**where)["Body"].read() == b"draft"

    tab.press("Delete", tab.row(old))
    tab.confirm("Delete")
    assert old not in [version["VersionId"] for version in node.s3.list_object_versions(Bucket="contracts")["Versions"]]


def test_settings_hold_and_a_refused_upload_says_why(tab: Tab, node: RunningNode, tmp_path: Path) -> None:
    node.s3.create_bucket(Bucket="limited")
    (tmp_path / "large.bin").write_bytes(random.Random(2).randbytes(24 << 20))

    tab.log_in(node, "settings", bucket="limited")
    tab.press("Keep versions")
    tab.confirm("Keep versions")
    assert node.s3.get_bucket_versioning(Bucket="limited")["Status"] == "Enabled"
    tab.press("Turn on")
    tab.dialog.get_by_label("Retention").select_option("compliance")
    tab.confirm("Save")
    rule = node.s3.get_object_lock_configuration(Bucket="limited")["ObjectLockConfiguration"]["Rule"]
    assert rule["DefaultRetention"] == {"Mode": "COMPLIANCE", "Days": 30}
    tab.press("Change the quota")
    tab.dialog.get_by_label("Limit").fill("0.001")
    tab.confirm("Save")
    expect(tab.main).to_contain_text("1.0 MiB")
    tab.look("settings-busy")

    tab.follow("limited")
    upload(tab, "Upload files", tmp_path / "large.bin")
    expect(tab.page.get_by_role("region", name="Uploads")).to_contain_text("quota")
    tab.look("bucket-refused")

    tab.follow("Settings")
    expect(tab.main).to_contain_text("Delete the bucket")
    tab.press("Delete")
    tab.confirm("Delete")
    expect(tab.row("backups")).to_be_visible()
    tab.look("buckets-busy")
    tab.open("bucket", bucket="limited")
    expect(tab.main).to_contain_text("This cannot be shown")
    tab.look("bucket-failing")


def test_a_users_key_works_until_it_is_rotated_or_revoked(tab: Tab, node: RunningNode) -> None:
    def take_key() -> tuple[str, str]:
        access, secret = (tab.dialog.get_by_role("textbox", name=f"{kind} key") for kind in ("Access", "Secret"))
        key = access.input_value(), secret.input_value()
        tab.look("users-new-key")
        tab.confirm("Done")
        expect(tab.main).to_contain_text(key[0])
        return key

    def use(key: tuple[str, str]) -> None:
        replace(node.server, access_key=key[0], secret_key=key[1]).boto3().list_buckets()

    tab.log_in(node, "users")
    tab.look("users-empty")
    tab.press("New user")
    tab.dialog.get_by_label("Name").fill("laptop")
    tab.press("Add")
    first = take_key()
    use(first)
    tab.press("Rotate")
    tab.press("Rotate", tab.dialog)
    second = take_key()
    use(second)
    tab.look("users-busy")
    tab.press(f"Revoke {second[0]}")
    tab.confirm("Revoke")
    for key in first, second:
        with pytest.raises(ClientError, match="InvalidAccessKeyId"):
            use(key)
    tab.press("Remove")
    tab.confirm("Remove")
    expect(tab.main).not_to_contain_text("laptop")


def test_a_cancelled_upload_stores_nothing(tab: Tab, node: RunningNode, tmp_path: Path) -> None:
    node.s3.create_bucket(Bucket="cancelled")
    (tmp_path / "slow.bin").write_bytes(random.Random(3).randbytes(8 << 20))
    tray = tab.page.get_by_role("region", name="Uploads")
    tab.log_in(node, "bucket", bucket="cancelled")
    slow_link = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 200_000}
    tab.page.context.new_cdp_session(tab.page).send("Network.emulateNetworkConditions", slow_link)

    upload(tab, "Upload files", tmp_path / "slow.bin")
    expect(tray).to_contain_text(re.compile("iB of 8.0 MiB"))
    tab.look("bucket-uploading")
    tab.press("Cancel", tray)
    expect(tray).to_contain_text("Uploaded 0 of 1 file")
    assert node.server.etags("cancelled") == {}
