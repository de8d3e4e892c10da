# Give each store a job whose name starts with "onefold", with the admin ports of all its nodes as the targets.
global:
  scrape_interval: 30s
  scrape_timeout: 25s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: onefold
    static_configs:
      - targets: ["127.0.0.1:9001"]
