"""Holds the dashboard and the alert rules against what servers really export, and runs the rules in Prometheus."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from onefold_server import REPOSITORY, run
from running_node import RunningNode

MONITORING = REPOSITORY / "deploy/monitoring"
ALERTS = (MONITORING / "alerts.yml").read_text()
DASHBOARD = json.loads((MONITORING / "dashboard.json").read_text())
PANEL_QUERIES = [target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]]
VARIABLE_QUERIES = [each["query"] for each in DASHBOARD["templating"]["list"] if each["type"] == "query"]
ALERT_QUERIES = re.findall(r"(?s)expr: (?:>-)?(.*?)\n +(?:for|labels):", ALERTS)
FROM_PROMETHEUS = {"up", "job", "instance"}
KEYWORDS = {"and", "by", "count", "max", "min", "offset", "sum", "without"}

# For each alert, the time by which it must fire, and its series: a sample for each unit of that time.
TROUBLES: dict[str, tuple[str, dict[str, str]]] = {
    "Down": ("15m", {"up": "1+0x9 0+0x9"}),
    "DataUnreadable": ("15m", {"onefold_protection_survivable_failures": "0+0x9 -1+0x9"}),
    "NoRedundancyLeft": (
        "18m",
        {"onefold_protection_survivable_failures": "1+0x9 0+0x9", "onefold_protection_parity_fragments": "1+0x20"},
    ),
    "ReadOnly": ("15m", {"onefold_protection_writable": "1+0x9 0+0x9"}),
    "NoLeader": ("15m", {"onefold_cluster_has_leader": "1+0x9 0+0x9"}),
    "DisksNearlyFull": ("25m", {"onefold_usage_free_bytes": "6+0x9 4+0x19", "onefold_usage_stored_bytes": "95+0x30"}),
    "DisksFilling": ("26h", {"onefold_usage_free_bytes": "150-1x30"}),
    "RepairsOwed": ("45m", {"onefold_protection_repairs_owed": "0+0x9 1+0x40"}),
    "NodeDown": ("18m", {"onefold_cluster_nodes": "3+0x20", "onefold_cluster_nodes_up": "3+0x9 2+0x9"}),
    "DamagedReads": ("15m", {"onefold_protection_damaged_reads_total": "0+0x9 1+0x9"}),
    "DamagedPacks": ("18m", {"onefold_cluster_damaged_packs": "0+0x9 1+0x9"}),
    "JobFailed": ("15m", {"onefold_job_failures_total": "0+0x9 1+0x9"}),
    "ScrubOverdue": ("339h", {"onefold_last_scrub_timestamp_seconds": "0+0x340"}),
    "S3Errors": (
        "30m",
        {
            'onefold_s3_requests_seconds_count status="200"': "0+100x30",
            'onefold_s3_requests_seconds_count status="503"': "0+1x9 10+10x20",
        },
    ),
}
SOUND_SAMPLES = 9


@pytest.fixture(scope="module")
def scrapes(node: RunningNode, cluster: list[RunningNode]) -> list[str]:
    return [node.metrics(), cluster[0].metrics()]


def missing_from(scrape: str, query: str) -> set[str]:
    """The metrics of a query that are not exported, and the labels that none of its metrics has."""
    bare = re.sub(r'"[^"]*"|\[[^]]*]', "", query)
    label_lists = r"\{[^}]*}|\b(?:by|without) \([^)]*\)"
    labels = set(re.findall(r"\w+", " ".join(re.findall(label_lists, bare))))
    metrics = set(re.findall(r"\b[a-z_]\w*\b(?!\()", re.sub(label_lists, " ", bare)))
    exported = [each for each in re.findall(r"(?m)^(\w+)(.*)", scrape) if each[0] in metrics]
    known = {name for name, _ in exported} | {label for _, rest in exported for label in re.findall(r'(\w+)="', rest)}
    return (metrics | labels) - known - FROM_PROMETHEUS - KEYWORDS


@pytest.mark.xdist_group("cluster")
def test_every_metric_and_label_in_use_is_exported(scrapes: list[str]) -> None:
    scrape = "".join(scrapes)
    assert len(ALERT_QUERIES) == ALERTS.count("- alert:")
    for query in PANEL_QUERIES + VARIABLE_QUERIES + ALERT_QUERIES:
        assert missing_from(scrape, query) == set(), query
    assert missing_from(scrape, 'sum by (hue) (rate(onefold_none{job="x"}[5m]))') == {"onefold_none", "hue"}


@pytest.mark.xdist_group("cluster")
def test_the_metrics_keep_prometheuss_conventions_and_are_documented(scrapes: list[str]) -> None:
    manual = (REPOSITORY / "docs/monitoring.md").read_text()
    for scrape in scrapes:
        check = subprocess.run(["promtool", "check", "metrics"], input=scrape, text=True, capture_output=True)
        assert (check.returncode, check.stderr) == (0, "")
        assert [name for name in re.findall(r"# TYPE (onefold_\w+)", scrape) if f"`{name}`" not in manual] == []


def test_prometheus_accepts_the_configuration_and_the_dashboards_queries(tmp_path: Path) -> None:
    run("promtool", "check", "config", MONITORING / "prometheus.yml")
    rules = [
        {"record": f"q{number}", "expr": query.replace("$__rate_interval", "5m")}
        for number, query in enumerate(PANEL_QUERIES)
    ]
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    run("promtool", "check", "rules", tmp_path / "rules.yml")


def test_each_alert_is_quiet_until_its_trouble_comes(tmp_path: Path) -> None:
    assert re.findall(r"- alert: Onefold(\w+)", ALERTS) == list(TROUBLES)
    for name, (deadline, series) in TROUBLES.items():
        unit = deadline[-1]
        inputs = []
        for selector, values in series.items():
            metric, *labels = selector.split()
            inputs.append({"series": f'{metric}{{job="onefold",instance="oak",{"".join(labels)}}}', "values": values})
        firing = f'count(ALERTS{{alertname="Onefold{name}",alertstate="firing"}}) or vector(0)'
        checks = [
            {"expr": firing, "eval_time": when, "exp_samples": [{"labels": "{}", "value": value}]}
            for when, value in ((f"{SOUND_SAMPLES}{unit}", 0), (deadline, 1))
        ]
        case = {"interval": f"1{unit}", "input_series": inputs, "promql_expr_test": checks}
        suite = {"rule_files": [str(MONITORING / "alerts.yml")], "evaluation_interval": f"1{unit}", "tests": [case]}
        (tmp_path / f"{name}.yml").write_text(json.dumps(suite))
    run("promtool", "test", "rules", *tmp_path.iterdir())
